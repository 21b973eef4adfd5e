package store

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"linecost/internal/model"
	"linecost/internal/testenv"
)

func save(t *testing.T, s *Store, id, name string, age time.Duration) {
	t.Helper()
	b := model.NewBuilder()
	b.ID, b.Name, b.Created = id, name, time.Now().Add(-age)
	noise := make([]byte, 10_000)
	_, _ = rand.Read(noise)
	b.AddFile(model.File{Path: "a.go", Text: model.KnownText(string(noise))})
	if err := s.Save(b.Profile); err != nil {
		t.Error(err)
	}
}

func ids(t *testing.T, s *Store) []string {
	t.Helper()
	entries, err := s.List()
	if err != nil {
		t.Fatal(err)
	}
	var ids []string
	for _, entry := range entries {
		ids = append(ids, entry.ID)
	}
	return ids
}

func TestFindAfterARestart(t *testing.T) {
	home := t.TempDir()
	save(t, Open(home, "/a/p"), "old", "before", 2*time.Hour)
	save(t, Open(home, "/a/p"), "middle", "before", time.Hour)
	save(t, Open(home, "/a/p"), "new", "", 0)
	for ref, want := range map[string]string{"": "new", "last": "new", "old": "old", "before": "middle"} {
		if entry, err := Open(home, "/a/p").Find(ref); entry.ID != want || err != nil {
			t.Errorf("%q is %q, %v", ref, entry.ID, err)
		}
	}
	if _, err := Open(home, "/b/p").Find("last"); err == nil {
		t.Error("another workspace of the same name shares the store")
	}
}

func TestDamageAndAKilledWriterSpoilNothingElse(t *testing.T) {
	s := Open(t.TempDir(), "/p")
	save(t, s, "good", "", time.Hour)
	whole := testenv.ReadFile(t, filepath.Join(s.dir, "good"+extension))
	fresh, stale := filepath.Join(s.dir, tempPrefix+"1"), filepath.Join(s.dir, tempPrefix+"2")
	for _, path := range []string{fresh, stale, filepath.Join(s.dir, "cut"+extension)} {
		testenv.WriteFile(t, path, whole[:len(whole)/2])
	}
	if err := os.Chtimes(stale, time.Time{}, time.Now().Add(-2*abandonedAfter)); err != nil {
		t.Fatal(err)
	}
	if err := s.Prune(1); err != nil {
		t.Fatal(err)
	}
	if entry, err := s.Find(Last); entry.ID != "good" || err != nil {
		t.Errorf("last is %q, %v", entry.ID, err)
	}
	if _, err := s.Find("cut"); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("the cut file gave %v", err)
	}
	_, freshErr := os.Stat(fresh)
	if _, staleErr := os.Stat(stale); freshErr != nil || staleErr == nil {
		t.Errorf("only the abandoned temporary file should go: %v, %v", freshErr, staleErr)
	}
}

func TestPruneKeepsNamedAndNewSessions(t *testing.T) {
	s := Open(t.TempDir(), "/p")
	for i, id := range []string{"a", "b", "c", "d", "named"} {
		save(t, s, id, map[string]string{"named": "keep"}[id], time.Duration(i)*time.Hour)
	}
	for _, c := range []struct {
		limit int64
		want  []string
	}{{25_000, []string{"a", "b", "named"}}, {1, []string{"a", "named"}}} {
		if err := s.Prune(c.limit); err != nil || !slices.Equal(ids(t, s), c.want) {
			t.Errorf("%v after pruning to %d (%v)", ids(t, s), c.limit, err)
		}
	}
}

func TestWritersAndReadersAtOnce(t *testing.T) {
	home := t.TempDir()
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			s := Open(home, "/p")
			for range 10 {
				save(t, s, NewID(time.Now()), "kept", 0)
				save(t, s, NewID(time.Now()), "", 0)
				entries, err := s.List()
				if err != nil || s.Prune(30_000) != nil || slices.ContainsFunc(entries, func(e Entry) bool { return e.Err != nil }) {
					t.Errorf("a reader saw half a write: %+v, %v", entries, err)
				}
			}
		})
	}
	group.Wait()
	entries, _ := Open(home, "/p").List()
	if kept := slices.DeleteFunc(entries, func(e Entry) bool { return e.Name == "" }); len(kept) != 40 {
		t.Errorf("%d of 40 named sessions are there", len(kept))
	}
}
