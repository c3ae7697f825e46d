// This file joins the tutorial's game, to check what the page's own test leaves out.

package main

import (
	"slices"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/wire"
)

func TestTheThirdCoinWinsTheRound(t *testing.T) {
	w, err := newGame(1)
	if err != nil {
		t.Fatal(err)
	}
	h := fraytest.New(t, w, fraytest.Config{})
	ann := h.Spawn("Ann", fray.Vec3{})
	var news []string
	ann.OnEvent = func(m wire.Message) {
		if line, ok := m.(*wire.Chat); ok {
			news = append(news, line.Text)
		}
	}
	for range 3 {
		h.Advance(time.Second)
		coin := slices.Collect(ann.Objects())[0]
		w.ReportError(w.Teleport(ann.ID(), coin.Place))
		h.Advance(time.Second)
		w.ReportError(ann.Use(coin.ID))
	}
	h.Advance(time.Second)
	if want := []string{"Ann takes a coin.", "Ann takes a coin.", "Ann wins the round!"}; !slices.Equal(news, want) {
		t.Errorf("Ann was told %q", news)
	}
	if score := w.State.Get(ann.ID(), "score"); score != "0" {
		t.Errorf("the next round starts with a score of %q", score)
	}
}
