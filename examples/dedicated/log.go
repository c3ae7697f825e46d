package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// newLogger returns a log for people to read, where slog's own would fold a
// traceback into one line. Each record starts with what clock returns.
func newLogger(out io.Writer, clock func() string) *slog.Logger {
	return slog.New(logHandler{out: log.New(out, "", 0), clock: clock})
}

type logHandler struct {
	out   *log.Logger // keeps the records of several goroutines apart
	clock func() string
	attrs []slog.Attr
}

func (logHandler) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelInfo }

func (h logHandler) WithGroup(string) slog.Handler { return h }

func (h logHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	h.attrs = slices.Concat(h.attrs, attrs)
	return h
}

func (h logHandler) Handle(_ context.Context, r slog.Record) error {
	line := fmt.Sprintf("%s %-5s %s", h.clock(), r.Level, r.Message)
	for _, a := range slices.AppendSeq(slices.Clone(h.attrs), r.Attrs) {
		value := a.Value.Resolve().String()
		if value == "" || strings.ContainsAny(value, " =\"\t\n") {
			value = strconv.Quote(value)
		}
		line += " " + a.Key + "=" + value
	}
	return h.out.Output(0, plainText(line))
}

// plainText escapes what a terminal would obey, and indents further lines so
// that none can pass for a record of its own.
func plainText(s string) string {
	var b strings.Builder
	for _, r := range s {
		switch {
		case r == '\n':
			b.WriteString("\n    ")
		case r == '\t' || unicode.IsGraphic(r):
			b.WriteRune(r)
		default:
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}
