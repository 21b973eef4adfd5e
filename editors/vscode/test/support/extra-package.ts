import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const code = `package extra

import "time"

func Wordy() {
	pause(2, 3, 4)
	pause(1, 1, 1)
}

func Endless() {
	println("endless has begun")
	time.Sleep(time.Hour)
}

func pause(millisecondsToBeginWith, millisecondsInTheMiddle, millisecondsAtTheEnd int) {
	time.Sleep(time.Duration(millisecondsToBeginWith+millisecondsInTheMiddle+millisecondsAtTheEnd) * time.Millisecond)
}
`;

const tests = `package extra

import "testing"

func TestWordy(t *testing.T) { Wordy() }

func TestWordyAgain(t *testing.T) { Wordy() }

func TestEndless(t *testing.T) { Endless() }
`;

/** Adds what the example lacks: long parameter hints, a choice of drivers, and a run that never ends. */
export function addExtraPackage(project: string): void {
  mkdirSync(join(project, "extra"));
  writeFileSync(join(project, "extra/extra.go"), code);
  writeFileSync(join(project, "extra/extra_test.go"), tests);
}
