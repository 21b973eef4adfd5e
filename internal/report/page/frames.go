package page

import (
	"fmt"
	"path"
	"strings"

	"linecost/internal/annotate"
	"linecost/internal/model"
	"linecost/internal/source"
)

// frame is what a box of the flame graph stands for: a function, or one of its lines.
type frame struct {
	Name string `json:"name"`
	place
	IsLine bool `json:"isLine,omitempty"`
}

// The frames that every page has.
const (
	everythingFrame = iota
	unknownFrame
)

// longestLineName is how many bytes of a line's code go in its frame's name.
const longestLineName = 120

// frames gives each function and line one frame.
type frames struct {
	result  *annotate.Result
	profile *model.Profile
	list    []frame
	indexes map[model.Site]int32
	texts   map[int]*source.Text
}

func newFrames(result *annotate.Result) *frames {
	nowhere := place{File: model.None}
	return &frames{
		result: result, profile: model.Unseal(result.Session),
		list:    []frame{everythingFrame: {Name: "all", place: nowhere}, unknownFrame: {Name: "(no source line)", place: nowhere}},
		indexes: map[model.Site]int32{}, texts: map[int]*source.Text{},
	}
}

// function returns the frame of a site's function or, if it has none, of its file.
func (f *frames) function(site model.Site) int32 {
	if site.Function == model.None && site.File == model.None {
		return unknownFrame
	}
	if site.Function == model.None {
		return f.intern(model.Site{File: site.File, Function: model.None}, func() frame {
			return frame{Name: printable(path.Base(f.profile.Files[site.File].Path)), place: place{site.File, site.Line}}
		})
	}
	return f.intern(model.Site{File: model.None, Function: site.Function}, func() frame {
		function := f.profile.Functions[site.Function]
		at, file := place{function.File, function.Line}, ""
		if at.File == model.None || at.Line <= 0 {
			at = place{site.File, site.Line} // Some profilers do not say where a function starts.
		}
		if at.File != model.None {
			file = f.profile.Files[at.File].Path
		}
		return frame{Name: printable(f.result.FunctionName(function.Package, function.Name, file)), place: at}
	})
}

// line returns the frame of a site's line.
func (f *frames) line(site model.Site) int32 {
	if !site.Located() {
		return unknownFrame
	}
	return f.intern(model.Site{File: site.File, Function: model.None, Span: model.Span{Line: site.Line}}, func() frame {
		if _, tried := f.texts[site.File]; !tried {
			f.texts[site.File] = heldText(f.profile.Files[site.File])
		}
		name := shortPlace(f.profile.Files[site.File].Path, site.Line)
		if text := f.texts[site.File]; text != nil {
			name = fmt.Sprintf("%d: %s", site.Line, shorten(strings.TrimSpace(text.Line(site.Line)), longestLineName))
		}
		return frame{Name: name, place: place{site.File, site.Line}, IsLine: true}
	})
}

func (f *frames) intern(key model.Site, describe func() frame) int32 {
	index, known := f.indexes[key]
	if !known {
		index = int32(len(f.list))
		f.indexes[key], f.list = index, append(f.list, describe())
	}
	return index
}
