package client

import (
	"cmp"
	"errors"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/limit"
	"github.com/fray/fray/internal/refuse"
	"github.com/fray/fray/internal/text"
	"github.com/fray/fray/wire"
)

// unsendable is a *[fray.Refusal] that also matches the error of package wire or
// link behind it.
type unsendable struct{ refusal, cause error }

func (e unsendable) Error() string   { return e.refusal.Error() }
func (e unsendable) Unwrap() []error { return []error{e.refusal, e.cause} }

// explain says in a sentence why m could not be sent. It names the server's limit
// where that is below the protocol's, since it is the one that the caller must meet.
func explain(m wire.Message, cause error) error {
	var refusal error
	switch m := m.(type) {
	case *wire.ClientHello:
		refusal = cmp.Or(
			checkSize("name", len(m.Name), limit.Name),
			text.Check(fray.ErrBadValue, "name", m.Name, limit.Name),
			checkSize("credential", len(m.Credential), limit.Credential),
		)
	case *wire.Say:
		refusal = text.Check(fray.ErrBadValue, "line", m.Text, limit.Said)
	case *wire.Frame:
		refusal = checkPose(m.Pose)
	case *wire.DeathReport:
		refusal = checkPose(m.Pose)
	case *wire.Custom:
		refusal = checkCustom(m)
	case *wire.Raw:
		refusal = checkSize("message", len(m.Body), wire.MaxMessage)
	}
	if refusal == nil && errors.Is(cause, wire.ErrNotFinite) {
		refusal = refuse.Because(fray.ErrBadValue, "%s must be finite.", numbersOf(m))
	}
	if refusal == nil {
		return cause
	}
	return unsendable{refusal, cause}
}

func numbersOf(m wire.Message) string {
	switch m.(type) {
	case *wire.Frame, *wire.DeathReport, *wire.PutDown:
		return "The position and heading"
	case *wire.Shoot:
		return "The aim"
	case *wire.DamageReport:
		return "The amount of damage"
	}
	return "Every number of the " + m.Kind().String()
}

func checkPose(p wire.Pose) error { return checkSize("pose's Extra", len(p.Extra), fray.MaxExtra) }

func checkCustom(m *wire.Custom) error {
	switch {
	case m.Topic > fray.MaxTopic:
		return refuse.Over(fray.ErrBadValue, int(m.Topic), int(fray.MaxTopic), "Topics go up to %d, not %d.", fray.MaxTopic, m.Topic)
	case m.Unreliable:
		return checkSize("unreliable message", len(m.Data), limit.Unreliable)
	}
	return checkSize("message", len(m.Data), limit.Reliable)
}

func checkSize(what string, size, most int) error {
	if size > most {
		return refuse.Over(fray.ErrBadValue, size, most, "The %s has %d bytes (%d at most).", what, size, most)
	}
	return nil
}
