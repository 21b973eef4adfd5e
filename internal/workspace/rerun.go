package workspace

import (
	"fmt"

	"linecost/internal/annotate"
	"linecost/internal/source"
	"linecost/profiling"
)

// Rerun returns the request that repeats a session on the code as it is now.
func (w *Workspace) Rerun(result *annotate.Result) (profiling.Request, error) {
	p := result.Provenance
	// What such a file names to run, and with which arguments, is a stranger's choice.
	if p.ImportedFrom != "" {
		return profiling.Request{}, fmt.Errorf("this session was imported from %s and cannot be repeated; profile the function yourself", p.ImportedFrom)
	}
	request := profiling.Request{
		Target: source.Resolve(w.Root, p.Target), Mode: result.Mode,
		Function: p.Function, Line: p.FunctionLine, Via: p.ViaRef, Args: p.Args,
	}
	if p.Dir != "" {
		request.Dir = source.Resolve(w.Root, p.Dir)
	}
	return request, nil
}
