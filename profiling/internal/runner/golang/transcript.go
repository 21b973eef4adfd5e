package golang

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	// These two may follow a test's own output that lacks a final newline.
	testMarker      = regexp.MustCompile(`(=== (?:RUN|CONT|NAME)|--- (?:PASS|FAIL|SKIP|BENCH):)\s+(\S+)`)
	testMessage     = regexp.MustCompile(`^.*?    +(\S.*?\.go):(\d+): ?(.*)$`)
	benchmarkResult = regexp.MustCompile(`(\d+)\t\s*[\d.]+ ns/op|^Benchmark\S*\s*\t\s*(\d+)(?:\t|$)`)
	stackFrame      = regexp.MustCompile(`^\t(.+\.go):(\d+)(?: \+0x.*)?$`)
)

// These keep a transcript small however much a program prints.
const (
	maxMessages     = 100
	maxMessageBytes = 1000
	maxFrames       = 200
)

// message is something that a test reported, and where.
type message struct {
	test, file string
	line       int
	text       string
}

// transcript gathers what matters from a test binary's or a program's output.
type transcript struct {
	driver, current string
	// announced is true once a verbose run has said that the driver started.
	announced bool
	// messages holds the first message of each line, for tests that have not passed.
	messages []message
	// continuing is true while indented lines belong to the last message.
	continuing bool

	failed, skipped []string
	ranNothing      bool

	namedSampler bool
	crash        string
	frames       []message

	benchmarks       int
	fewestIterations int64
}

// newTranscript starts with a test's name, since a benchmark announces none.
func newTranscript(driver string) *transcript {
	driver = strings.ReplaceAll(driver, " ", "_")
	return &transcript{driver: driver, current: driver}
}

func (t *transcript) read(line string) {
	line = strings.TrimRight(line, "\r\n")
	continuing := t.continuing
	t.continuing = false
	t.namedSampler = t.namedSampler || strings.Contains(line, samplerGoroutine)
	// A program waits while its output is read, so most lines must cost no pattern match.
	find := func(pattern *regexp.Regexp, clues ...string) []string {
		if !slices.ContainsFunc(clues, func(clue string) bool { return strings.Contains(line, clue) }) {
			return nil
		}
		return pattern.FindStringSubmatch(line)
	}
	if match := find(testMessage, ".go:"); match != nil {
		t.addMessage(message{t.current, match[1], atoi(match[2]), match[3]})
	} else if match := find(testMarker, "=== ", "--- "); match != nil {
		t.mark(match[1], match[2])
	} else if match := find(stackFrame, ".go:"); match != nil && t.crash != "" && len(t.frames) < maxFrames {
		t.frames = append(t.frames, message{file: match[1], line: atoi(match[2])})
	} else if match := find(benchmarkResult, " ns/op", "Benchmark"); match != nil {
		if iterations := int64(atoi(match[1] + match[2])); t.benchmarks == 0 || iterations < t.fewestIterations {
			t.fewestIterations = iterations
		}
		t.benchmarks++
	} else {
		t.readOther(line, continuing)
	}
}

func (t *transcript) readOther(line string, continuing bool) {
	switch {
	case (strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ")) && len(t.frames) == 0:
		t.crash, _, _ = strings.Cut(line, " [recovered")
	case continuing && strings.HasPrefix(line, "        "):
		if last := &t.messages[len(t.messages)-1]; len(last.text) < maxMessageBytes {
			last.text = strings.TrimSpace(last.text + "\n" + strings.TrimSpace(line))
			t.continuing = true
		}
	case line == "testing: warning: no tests to run":
		t.ranNothing = true
	}
}

// blamesSampler is false for a crash, whose traceback lists every goroutine.
func (t *transcript) blamesSampler() bool { return t.namedSampler && t.crash == "" }

func (t *transcript) mark(marker, test string) {
	t.current, t.announced = test, t.announced || test == t.driver
	switch marker {
	case "--- PASS:":
		t.messages = slices.DeleteFunc(t.messages, func(m message) bool { return m.test == test })
	case "--- FAIL:":
		if len(t.failed) < maxMessages {
			t.failed = append(t.failed, test)
		}
	case "--- SKIP:":
		if len(t.skipped) < maxMessages {
			t.skipped = append(t.skipped, test)
		}
	}
}

func (t *transcript) addMessage(m message) {
	repeated := slices.ContainsFunc(t.messages, func(seen message) bool {
		return seen.file == m.file && seen.line == m.line && seen.test == m.test
	})
	if repeated {
		return
	}
	if len(t.messages) == maxMessages {
		t.messages = slices.Delete(t.messages, 0, 1)
	}
	if len(m.text) > maxMessageBytes {
		m.text = strings.ToValidUTF8(m.text[:maxMessageBytes], "") + "…"
	}
	t.messages, t.continuing = append(t.messages, m), true
}

// messagesOf returns what a test said. Benchmarks print their name with a
// suffix, or after their messages, so theirs are matched by prefix.
func (t *transcript) messagesOf(test string) []message {
	return slices.DeleteFunc(slices.Clone(t.messages), func(m message) bool {
		return m.test != test && (!strings.HasPrefix(test, "Benchmark") || !strings.HasPrefix(test, m.test))
	})
}

func atoi(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
