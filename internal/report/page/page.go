// Package page writes a session as one HTML file that needs no network.
//
// Text from the session reaches the page only through html/template or as JSON,
// and the script sets it only as text. The content security policy admits the
// page's own script and style sheet by their hashes, and nothing else.
package page

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"html/template"
	"io"
	"regexp"
	"strings"

	"linecost/internal/annotate"
)

//go:embed assets/*.html assets/*.css assets/*.js
var assets embed.FS

var (
	document = template.Must(template.ParseFS(assets, "assets/page.html"))
	style    = join("theme.css", "page.css", "rows.css")
	// A module comes after those that it imports.
	script = moduleSyntax.ReplaceAllString(join("dom.js", "units.js", "host.js", "calltree.js", "layout.js", "paint.js",
		"describe.js", "flame.js", "list.js", "columns.js", "table.js", "source.js", "main.js"), "")
	policy = "default-src 'none'; script-src " + hash(script) + "; style-src " + hash(style) + "; base-uri 'none'; form-action 'none'"
)

// moduleSyntax is what has to go for the modules to share one script element.
var moduleSyntax = regexp.MustCompile(`(?m)^import \{[^}]*\} from "\./\w+\.js";\n|^export `)

// Write writes a result's report page.
func Write(w io.Writer, result *annotate.Result) error {
	// Marshal escapes "<", so nothing in the data can end its script element.
	data, err := json.Marshal(newData(result))
	if err != nil {
		return err
	}
	return document.Execute(w, struct {
		summary
		Policy       template.HTMLAttr
		Style        template.CSS
		Script, Data template.HTML
	}{
		summary: newSummary(result),
		Policy:  template.HTMLAttr(`content="` + policy + `"`),
		Style:   template.CSS(style),
		Script:  template.HTML(`<script type="module">` + script + `</script>`),
		Data:    template.HTML(`<script type="application/json" id="data">` + string(data) + `</script>`),
	})
}

func join(names ...string) string {
	var text strings.Builder
	for _, name := range names {
		content, err := assets.ReadFile("assets/" + name)
		if err != nil {
			panic(err)
		}
		text.Write(content)
	}
	// A browser hashes the text with line feeds, however git checked it out.
	return strings.ReplaceAll(text.String(), "\r\n", "\n")
}

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
