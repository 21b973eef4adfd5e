package workspace

import (
	"linecost/internal/annotate"
	"linecost/internal/source"
	"linecost/profiling"
)

// Rerun returns the request that repeats a session on the code as it is now.
func (w *Workspace) Rerun(result *annotate.Result) profiling.Request {
	p := result.Provenance
	request := profiling.Request{
		Target: source.Resolve(w.Root, p.Target), Mode: result.Mode,
		Function: p.Function, Line: p.FunctionLine, Via: p.ViaRef, Args: p.Args,
	}
	if p.Dir != "" {
		request.Dir = source.Resolve(w.Root, p.Dir)
	}
	return request
}
