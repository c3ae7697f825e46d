package main

import (
	"errors"
	"log/slog"
	"net"
	"net/http"
	"syscall"
	"time"

	"github.com/fray/fray/server"
	"github.com/fray/fray/server/inspect"
	"github.com/fray/fray/world"
)

// serveMap serves the live map at o.http, until the result is closed.
func serveMap(o *options, w *world.World, srv *server.Server, log *slog.Logger) (*http.Server, error) {
	host, _, _ := net.SplitHostPort(o.http)
	var cfg inspect.Config
	if host != "" && net.ParseIP(host) == nil {
		cfg.Hosts = []string{host}
	}
	page, err := inspect.New(w, srv, cfg)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", o.http)
	if errors.Is(err, syscall.EADDRINUSE) && o.anyHTTP {
		listener, err = net.Listen("tcp", net.JoinHostPort(host, "0"))
	}
	if err != nil {
		return nil, listenError("-http", o.http, err)
	}
	log.Info("the live map is at http://" + reach(listener.Addr().(*net.TCPAddr).AddrPort()).String() + "/")

	web := &http.Server{
		Handler: page, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute,
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	go func() {
		if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			log.Error("the live map has stopped", "cause", err)
		}
	}()
	return web, nil
}
