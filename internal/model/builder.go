package model

import "fmt"

// Builder fills a profile, and gives each file, function and location one index.
type Builder struct {
	*Profile
	files     map[string]int
	functions map[Function]int
	locations map[string]int
}

// NewBuilder starts an empty, successful profile.
func NewBuilder(metrics ...Metric) *Builder {
	profile := &Profile{Header: Header{Status: StatusOK, Metrics: metrics}}
	if len(metrics) > 0 {
		profile.DefaultMetric = metrics[0].Name
	}
	return &Builder{
		Profile:   profile,
		files:     map[string]int{},
		functions: map[Function]int{},
		locations: map[string]int{},
	}
}

// AddFile returns the index of the file with this path, adding it if it is new.
func (b *Builder) AddFile(file File) int {
	if _, known := b.files[file.Path]; !known {
		b.Paths = append(b.Paths, file.Path)
	}
	return intern(b.files, file.Path, &b.Files, file)
}

// AddFunction returns the function's index, adding it if it is new.
func (b *Builder) AddFunction(function Function) int {
	return intern(b.functions, function, &b.Functions, function)
}

// AddLocation returns the index of the location with these sites.
func (b *Builder) AddLocation(sites ...Site) int {
	return intern(b.locations, fmt.Sprint(sites), &b.Locations, Location{Sites: sites})
}

// Values returns a value list with the named metrics set. It ignores names that
// the profile lacks, so that one piece of code can serve several modes.
func (b *Builder) Values(named map[string]int64) []int64 {
	values := make([]int64, len(b.Metrics))
	for i, metric := range b.Metrics {
		values[i] = named[metric.Name]
	}
	return values
}

// KnownText wraps text that is already in memory for [File.Text].
func KnownText(text string) func() (string, error) {
	return func() (string, error) { return text, nil }
}

func intern[K comparable, V any](indexes map[K]int, key K, list *[]V, value V) int {
	i, known := indexes[key]
	if !known {
		i = len(*list)
		indexes[key] = i
		*list = append(*list, value)
	}
	return i
}
