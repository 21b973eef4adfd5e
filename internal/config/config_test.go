package config

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"linecost/internal/testenv"
)

func flagLayer(t *testing.T, assignment string) Layer {
	t.Helper()
	layer, err := FlagLayer(assignment, "/")
	if err != nil {
		t.Fatal(err)
	}
	return layer
}

func TestLaterLayersWin(t *testing.T) {
	root := testenv.Project(t, `-- linecost.toml --
timeout = "1m"
lenses = "off"
hint_threshold = 1
test_flags = ["-short"]
env = { A = "root", B = "root", PORT = 80 }
-- sub/linecost.toml --
timeout = "2m"
env_file = "test.env"
[env]
B = "sub"
-- sub/test.env --
# A comment.
export A=file
D="two words"
`)
	got, problems := Load(root, filepath.Join(root, "sub", "deeper"),
		EditorLayer([]byte(`{"lenses": "drivers", "hint_threshold": 2, "timeout": null, "env": []}`), root),
		flagLayer(t, "hint_threshold=3.5"), flagLayer(t, "env.C=007"), flagLayer(t, "build_flags=-tags=a,b"))
	want := Default()
	want.Timeout, want.Lenses, want.HintThreshold = 2*time.Minute, Drivers, 3.5
	want.TestFlags, want.BuildFlags, want.EnvFile = []string{"-short"}, []string{"-tags=a,b"}, filepath.Join(root, "sub", "test.env")
	want.Env = map[string]string{"A": "root", "B": "sub", "C": "007", "PORT": "80"}
	if diff := cmp.Diff(want, got); diff != "" || problems != nil {
		t.Error(diff, problems)
	}
	if env, err := Environment(got); !slices.Equal(env, []string{"A=root", "B=sub", "C=007", "D=two words", "PORT=80"}) {
		t.Error(env, err)
	}
}

func TestProblemsHaveAPositionAndARemedy(t *testing.T) {
	for content, want := range map[string]string{
		"\n  timout = \"1m\"": `:2:3: unknown key "timout"; the nearest known key is "timeout"`,
		"[[target]]\nname = 'a'\ncommand = ['a']\ncwdd = '.'": `:4:1: unknown key "cwdd"; the nearest known key is "cwd"`,
		"[[target]]\nname = 'a'\ncommand = 'make test'":       "never a shell line",
		"timeout = 90":             `:1:1: timeout must be a duration with a unit`,
		"enabled = 'no'":           "enabled must be true or false",
		"lenses = 'some'":          "one of all, drivers, off",
		"hint_threshold = nan":     "from 0 to 100",
		"max_records = -1":         "max_records must be a whole number, 0 or more",
		"exclude_tests = ['(']":    "regular expressions",
		"env = { A = ['x'] }":      "must give A a string",
		"enabled = true\nlenses =": ":2:",
	} {
		root := t.TempDir()
		testenv.WriteFile(t, filepath.Join(root, FileName), content)
		got, problems := Load(root, root)
		if err := Fatal(problems); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", content, err, want)
		}
		if got.Targets = nil; !cmp.Equal(got, Default()) {
			t.Errorf("%q changed a setting: %s", content, cmp.Diff(Default(), got))
		}
	}
}

func TestASettingWithoutEffectSaysSo(t *testing.T) {
	_, problems := Load("/", "/", flagLayer(t, "track_cache_performance=false"))
	if len(problems) != 1 || Fatal(problems) != nil || !strings.Contains(problems[0].Message, "no effect") {
		t.Error(problems)
	}
}

func TestOtherSpellingsOfAFile(t *testing.T) {
	const clean = "# Settings.\nlenses = \"off\"\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, content := range []string{"\uFEFF" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), strings.TrimSpace(clean), wide} {
		root := t.TempDir()
		testenv.WriteFile(t, filepath.Join(root, FileName), content)
		if got, problems := Load(root, root); got.Lenses != Off || problems != nil {
			t.Errorf("%q: %v", content, problems)
		}
	}
}

func TestAMalformedEnvFileIsNotQuoted(t *testing.T) {
	c := Default()
	c.EnvFile = filepath.Join(testenv.Project(t, "-- .env --\nTOKEN=\"secret\n"), ".env")
	if _, err := Environment(c); err == nil || strings.Contains(err.Error(), "secret") {
		t.Error(err)
	}
}

func TestRoot(t *testing.T) {
	top := testenv.Project(t, "-- repo/.git --\n-- repo/a/linecost.toml --\n-- plain/linecost.toml --\n")
	for start, want := range map[string]string{"repo/a/b": "repo", "plain/a": "plain", "bare/a": "bare/a"} {
		if got := Root(filepath.Join(top, start)); got != filepath.Join(top, want) {
			t.Errorf("%s is in %s, want %s", start, got, want)
		}
	}
}
