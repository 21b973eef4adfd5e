package golang

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"linecost/internal/model"
	"linecost/internal/source"
)

const (
	maxNamedFailures = 3
	maxTestFacts     = 50
)

// explain turns a failed or empty execution into a reason, and facts on lines.
func (rec *record) explain(out *outcome) {
	t, work := out.transcript, rec.run.work
	if out.Interrupted {
		// A test that was cut short has not said that it failed, but its source shows it.
		for _, m := range t.messages {
			if failingCall.MatchString(rec.sourceOf(m)) && !slices.Contains(t.failed, m.test) {
				t.failed = append(t.failed, m.test)
			}
		}
		if !work.isProgram() && len(t.failed) > 0 {
			rec.addTestFailures(t)
		}
		return
	}
	if out.Err != nil {
		if t.crash != "" {
			rec.Fail(work.Name + " crashed: " + t.crash)
			rec.addCrash(t)
		}
		if !work.isProgram() && len(t.failed) > 0 {
			rec.addTestFailures(t)
		}
		rec.Fail(fmt.Sprintf("%s ended with %v; its output may say why", work.Name, out.Err))
		return
	}
	switch {
	case work.isProgram():
	case !work.Group && slices.Contains(t.skipped, t.driver):
		why := ""
		if said := t.messagesOf(t.driver); len(said) > 0 {
			why = fmt.Sprintf(" (%s)", said[len(said)-1].text)
		}
		rec.notReached(fmt.Sprintf("%s was skipped%s; give it what it needs with the env, env_file or test_flags settings, or choose another driver", work.Name, why))
	case t.ranNothing && work.Kind == source.Example:
		rec.notReached(work.Name + " did not run: go test only runs an example that ends with an // Output: comment")
	case t.ranNothing, work.Kind == source.Benchmark && t.benchmarks == 0, work.Kind == source.Test && !work.Group && !t.announced:
		rec.notReached("nothing ran for " + work.Name + "; check its name, and the test_flags and exclude_tests settings")
	}
}

// notReached fails the run, and puts the reason on the function that was asked for.
func (rec *record) notReached(reason string) {
	if rec.Failure != "" {
		return
	}
	rec.Fail(reason)
	if function := rec.run.job.Function; function != nil {
		rec.addFact(model.NotReached, function.File, model.Span{Line: function.Line}, reason)
	} else if !rec.run.work.Group {
		rec.addFact(model.NotReached, rec.run.work.File, model.Span{Line: rec.run.work.Line}, reason)
	}
}

// neverEntered reports a run that finished without calling the function.
func (rec *record) neverEntered(out *outcome) {
	if out.Interrupted {
		rec.Warn(rec.run.job.Function.Name + " had not been called when the run ended")
		return
	}
	rec.notReached(fmt.Sprintf("%s never called %s; choose another driver, or write a test or benchmark that calls it",
		rec.run.work.Name, rec.run.job.Function.Name))
}

// addCrash marks the innermost line of the user's code in the traceback.
func (rec *record) addCrash(t *transcript) {
	for _, frame := range t.frames {
		if rec.run.noted[source.Canonical(frame.file)] {
			rec.addFact(model.Crash, frame.file, model.Span{Line: frame.line}, t.crash)
			return
		}
	}
}

func (rec *record) addTestFailures(t *transcript) {
	// A parent fails with its subtests, and needs no mark unless it said something.
	isParent := func(test string) bool {
		return slices.ContainsFunc(t.failed, func(other string) bool { return strings.HasPrefix(other, test+"/") })
	}
	var named []string
	for _, test := range t.failed {
		said := slices.DeleteFunc(t.messagesOf(test), rec.isMereLog)
		for _, m := range said {
			rec.addTestFailure(m.file, m.line, test+" failed: "+m.text)
		}
		if isParent(test) {
			continue
		}
		named = append(named, test)
		if len(said) == 0 && t.crash == "" {
			rec.markTest(test)
		}
	}
	if extra := len(named) - maxNamedFailures; extra > 0 {
		named = append(named[:maxNamedFailures], fmt.Sprintf("%d more", extra))
	}
	rec.Fail(strings.Join(named, ", ") + " failed")
}

func (rec *record) addTestFailure(file string, line int, text string) {
	site := rec.site(file, model.Span{Line: line}, model.Function{})
	if len(rec.Facts) < maxTestFacts && !slices.ContainsFunc(rec.Facts, func(f model.Fact) bool { return f.Site == site }) {
		rec.addFact(model.TestFailure, file, site.Span, text)
	}
}

var (
	logCall     = regexp.MustCompile(`\.Logf?\(`)
	failingCall = regexp.MustCompile(`^\s*\w+\.(Error|Fatal)f?\(|\b(assert|require)\.`)
)

// sourceOf returns the line that printed a message, or "" if it is not the user's.
func (rec *record) sourceOf(m message) string {
	path := source.Canonical(m.file)
	if _, noted := rec.run.noted[path]; !noted {
		return ""
	}
	text, _ := rec.run.job.Sources.Read(path)
	return source.NewText(text).Line(m.line)
}

// isMereLog tells t.Log from t.Error by the source line, as the output does not.
func (rec *record) isMereLog(m message) bool {
	line := rec.sourceOf(m)
	return line == "" || logCall.MatchString(line)
}

// markTest puts a failure that names no line on the test's own declaration.
func (rec *record) markTest(test string) {
	name, _, _ := strings.Cut(test, "/")
	name, _, _ = strings.Cut(name, "-")
	for _, driver := range driversIn(rec.run.job, Runner{}.SourceFiles(rec.run.dir)) {
		if _, built := rec.run.noted[driver.File]; built && driver.Name == name {
			rec.addTestFailure(driver.File, driver.Line, test+" failed; see the run's output")
		}
	}
}
