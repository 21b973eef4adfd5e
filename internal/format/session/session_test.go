package session

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"reflect"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"linecost/internal/model"
	"linecost/internal/testenv/property"
)

// everyPart returns a profile with something in each part.
func everyPart() *model.Profile {
	b := model.NewBuilder(model.NewMetric(model.Time, model.Measured))
	b.ID, b.Created, b.Mode = "id", time.Unix(1e9, 5).UTC(), model.ModeTimeline
	b.Provenance = model.Provenance{Via: "TestA", Caches: []model.CacheGeometry{{Level: "D1", Bytes: 32768, Ways: 8, LineBytes: 64}}}
	file := b.AddFile(model.File{Path: "a.go", Own: true, Text: model.KnownText("not UTF-8: \xff\r\n")})
	b.AddFile(model.File{Path: "/elsewhere/b.go"})
	site := model.Site{File: file, Function: b.AddFunction(model.Function{Name: "F", File: file, Line: 1}), Span: model.Span{Line: 1, Column: 2, EndLine: 3, EndColumn: 4}}
	values := []int64{1<<62 + 1}
	timed := model.TimedValue{Location: b.AddLocation(site, site), Values: values}
	b.Focus = &site
	b.Stacks = []model.Stack{{Locations: []int{0, 0}, Values: values, Labels: map[string]string{"thread": "1"}}}
	b.Calls = []model.Call{{From: site, Count: 2, Values: values}}
	b.Counters = []model.Counter{{Site: site, Entry: true, Self: values, Total: values, Basis: model.Sampled, Swamped: true}}
	b.Blocks = []model.Block{{Site: site, Statements: 1, Count: 2}}
	b.Branches = []model.Branch{{Site: site, Taken: []int64{1, 0}}}
	b.Timeline = &model.Timeline{ResolutionNS: 1000, Slices: [][]model.TimedValue{{timed}}, Events: []model.Event{{TimeNS: 1, TimedValue: timed}}, Dropped: 1}
	b.Operations = []model.Operation{{Name: "F", Count: 1, Sketch: []byte{0, 255}, Records: []model.Execution{{StartNS: 1, DurationNS: 2}}}}
	b.Facts = []model.Fact{{Site: site, Kind: model.Crash, Message: "boom"}}
	b.Repeats = []model.Repeat{{DurationNS: 1, Iterations: 2, Totals: values, Counters: [][]int64{values}}}
	return b.Profile
}

var byText = cmp.Transformer("text", func(read func() (string, error)) string {
	if read == nil {
		return "unknown"
	}
	text, _ := read()
	return text
})

func encode(t *testing.T, p *model.Profile) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := Write(&file, p); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestEveryPartSurvives(t *testing.T) {
	want := everyPart()
	for field, value := range reflect.ValueOf(*want).Fields() {
		if value.IsZero() {
			t.Errorf("the test profile has no %s", field.Name)
		}
	}
	data := encode(t, want)
	got, err := Read(data)
	if err != nil || !Recognise(data) {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got, byText); diff != "" {
		t.Error(diff)
	}
}

// replacePart copies a file with one part added or replaced.
func replacePart(t *testing.T, data []byte, name, content string) []byte {
	t.Helper()
	in, _ := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	var file bytes.Buffer
	out := zip.NewWriter(&file)
	part, err := out.Create(name)
	if err == nil {
		_, err = io.WriteString(part, content)
	}
	for _, entry := range in.File {
		if entry.Name != name {
			err = errors.Join(err, out.Copy(entry))
		}
	}
	if err := errors.Join(err, out.Close()); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestOtherWritersFiles(t *testing.T) {
	data := encode(t, everyPart())
	if got, err := Read(replacePart(t, data, "future.bin", "\x00")); err != nil || !cmp.Equal(got, everyPart(), byText) {
		t.Errorf("an unknown part should be skipped: %v", err)
	}
	if _, err := Read(replacePart(t, data, manifestName, `{"format": "linecost-session", "version": 2, "header": []}`)); !errors.Is(err, ErrNewer) {
		t.Errorf("a newer format should be refused as such: %v", err)
	}
	if _, err := Read(replacePart(t, data, "locations.json", "[]")); err == nil {
		t.Error("a stack without its locations was accepted")
	}
}

func TestDamageIsNeverReadAsOtherNumbers(t *testing.T) {
	whole := encode(t, everyPart())
	property.Check(t, func(t *rapid.T) {
		data, at := bytes.Clone(whole), rapid.IntRange(0, len(whole)-1).Draw(t, "at")
		if rapid.Bool().Draw(t, "cut") {
			data = data[:at]
		} else {
			data[at] ^= rapid.ByteMin(1).Draw(t, "flip")
		}
		got, err := Read(data)
		if err != nil {
			return
		}
		if _, err := got.Files[0].Text(); err == nil && !cmp.Equal(got, everyPart(), byText) {
			t.Fatal(cmp.Diff(everyPart(), got, byText))
		}
	})
}
