package browser_test

import (
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/fray/fray/carry"
	"github.com/fray/fray/examples/browser"
	"github.com/fray/fray/server"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/wire/ws"
	"github.com/fray/fray/world"
)

func TestAReloadedPageFindsItsPlayerStillCarried(t *testing.T) {
	path := findChromium(t)
	t.Parallel()
	w, err := world.New(world.Config{})
	must(t, err)
	w.OnError(func(err error) { t.Error(err) })
	porter, err := w.NPCs.Create(world.NPC{Name: "Porter"})
	must(t, err)
	var connects, resumes, ends int
	world.On(w, func(event world.Event) {
		switch e := event.(type) {
		case world.Connect:
			connects++
			w.ReportError(w.Spawns.Spawn(e.Player, spawn.Order{}))
		case world.Spawn:
			w.ReportError(w.Carries.Start(carry.Order{Carrier: porter, Body: e.Who}))
		case world.Resume:
			resumes++
		case world.CarryEnd:
			ends++
		}
	})
	srv, err := server.New(w, server.Config{ResumeWindow: patience})
	must(t, err)
	site, streams := serveGame(t, srv)

	game := openGame(startChromium(t, path), site)
	join(game, "Ann", "blue")
	carried := says("#banner", "You are being carried")
	game.waitFor(carried)

	read[bool](game, `window.old = true`)
	game.do("Page.reload", object{})
	game.waitFor(`!window.old && document.readyState == "complete" && ` + carried)

	// The page resumes by itself too, when its socket is cut.
	read[bool](game, eyes)
	read[bool](game, `watchFor("ServerHello")`)
	<-streams
	must(t, (<-streams).Close())
	game.waitFor(`seen.ServerHello?.resumed && ` + carried)

	must(t, srv.Do(t.Context(), func(*world.World) {
		if connects != 1 || resumes != 2 || ends != 0 {
			t.Errorf("%d connects, %d resumes and %d ends of a carry, want 1, 2 and 0", connects, resumes, ends)
		}
	}))
}

// serveGame serves the page and its WebSocket. It returns the site's URL, and the
// stream under each socket.
func serveGame(t *testing.T, srv *server.Server) (string, <-chan net.Conn) {
	sockets, err := ws.NewServer(ws.ServerConfig{})
	must(t, err)
	mux := http.NewServeMux()
	mux.Handle("/ws", sockets)
	mux.Handle("/play/", browser.Handler())
	site, streams := httptest.NewUnstartedServer(mux), make(chan net.Conn, 100)
	site.Config.ConnState = func(stream net.Conn, state http.ConnState) {
		if state == http.StateHijacked {
			streams <- stream
		}
	}
	site.Start()
	served := make(chan error)
	go func() { served <- srv.Serve(t.Context(), sockets) }()
	t.Cleanup(func() {
		must(t, errors.Join(<-served, sockets.Close()))
		site.Close()
	})
	return site.URL + "/", streams
}
