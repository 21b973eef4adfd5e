// Words for a session.

import { basename } from "node:path";

import type { Session } from "./protocol";
import { dotted, plain } from "./text";

export function sessionTitle(session: Session, workspace: string): string {
  const target = session.target === "." ? basename(workspace) : session.target;
  return plain([session.name, session.function, target].find(Boolean) ?? session.id);
}

export function sessionDetail(session: Session, now = new Date()): string {
  return plain(
    dotted(
      session.status !== "ok" && session.status,
      session.mode,
      session.created && when(new Date(session.created), now),
      session.via && `via ${session.via}`,
    ),
  );
}

function when(date: Date, now: Date): string {
  const day = date.toDateString() === now.toDateString() ? {} : ({ month: "short", day: "numeric" } as const);
  return date.toLocaleString(undefined, { ...day, hour: "numeric", minute: "2-digit" });
}
