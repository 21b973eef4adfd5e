// Package page writes a session as one HTML file that needs no network.
package page

import (
	"html/template"
	"io"

	"linecost/internal/annotate"
	"linecost/internal/units"
)

var document = template.Must(template.New("page").Funcs(template.FuncMap{"value": units.Value}).Parse(`<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'">
<title>linecost</title>
<h1>{{or .Provenance.Function .Provenance.Target}} · {{.Mode}} · {{.Label}}</h1>
<table>
<tr><th>Function{{range .Metrics}}<th>{{.Name}} ({{.Basis}}){{end}}
{{range .Table.Functions}}<tr><td>{{.Name}}{{range $i, $v := .Total}}<td>{{value $v (index $.Metrics $i).Unit}}{{end}}
{{end}}</table>
</html>
`))

// Write writes a result's report page.
func Write(w io.Writer, result *annotate.Result) error { return document.Execute(w, result) }
