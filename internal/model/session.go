package model

import "slices"

// Session is a finished profile as the public packages hand it out. It is
// opaque, so that the model can change without breaking programs.
type Session struct{ profile *Profile }

// Seal wraps a profile, which must not change afterwards.
func Seal(profile *Profile) *Session { return &Session{profile} }

// Unseal gives linecost's own packages the inside of a session.
func Unseal(session *Session) *Profile { return session.profile }

// ID returns the identifier under which the session is stored.
func (s *Session) ID() string { return s.profile.ID }

// Mode returns the kind of profile.
func (s *Session) Mode() Mode { return s.profile.Mode }

// Status returns "ok", "failed" or "cancelled".
func (s *Session) Status() string { return string(s.profile.Status) }

// Failure says why the status is not "ok".
func (s *Session) Failure() string { return s.profile.Failure }

// Via names the test, benchmark or program that ran.
func (s *Session) Via() string { return s.profile.Provenance.Via }

// Warnings lists what a reader of the numbers should know.
func (s *Session) Warnings() []string { return slices.Clone(s.profile.Warnings) }
