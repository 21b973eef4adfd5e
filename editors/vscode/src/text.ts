// Names and messages come from the user's code, and must never act as markup.

const unprintable = /[\p{Cc}\p{Bidi_Control}]/gu;

/**
 * Makes text inert in labels, where "$(name)" is an icon, and in notifications,
 * where "[title](command:…)" is a button. A zero-width space works in both; a
 * backslash would show in some.
 */
export function plain(text: string): string {
  return text
    .replace(/\s*[\r\n\t]\s*/g, " ")
    .replace(unprintable, "\uFFFD")
    .replace(/([$\]])\(/g, "$1\u200B(");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Joins the parts that are present. */
export function dotted(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}
