package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestScriptsPrintWhatTheyShould(t *testing.T) {
	for _, name := range []string{"language", "carry", "styles"} {
		path := filepath.Join("testdata", "scripts", name)
		got := execute(t, "", "-sim", "-for", "20s", "-bots", "3", "-idle", "-autospawn", "-mode", path+".lua")
		equal(t, name, got.out, read(t, path+".out"))
	}
}

func TestForZeroLoadsTheModeAndExits(t *testing.T) {
	mode := write(t, "mode.lua", "\ufeffprint 'load'\r\n"+`
function OnGameModeInit() print "init" end
function OnTick() print "tick" end
function OnGameModeExit() print "exit" end`)
	got := execute(t, "", "-for", "0s", "-bots", "2", "-mode", mode)
	equal(t, "status", got.status, 0)
	equal(t, "output", got.out, "load\ninit\nexit\n")
}

func TestEmbeddedModesRunFromAnyFolderAndLeaveNoFile(t *testing.T) {
	t.Chdir(t.TempDir())
	contains(t, execute(t, "", "-for", "0s").log, "mode=freeroam")
	for name := range strings.SplitSeq(embeddedNames(), ", ") {
		got := execute(t, "wait 10s\nreload", "-sim", "-for", "30s", "-bots", "4", "-autospawn", "-mode", name)
		if got.status != 0 || got.out != "" || strings.Contains(got.log, "ERROR") {
			t.Errorf("%s: %+v", name, got)
		}
	}
	files, err := os.ReadDir(".")
	check(t, err)
	equal(t, "files", len(files), 0)
}

func TestModeThatFailsToLoadNamesFileAndLine(t *testing.T) {
	for _, script := range []string{"\n\nif then", "\n\nerror('no')", "\n\nrequire 'missing'"} {
		got := execute(t, "", "-sim", "-for", "0s", "-mode", write(t, "broken.lua", script))
		equal(t, "status", got.status, 1)
		equal(t, "output", got.out, "")
		contains(t, got.log, "broken.lua:3:")
	}
}

func TestScriptErrorIsLoggedAndTheModeGoesOn(t *testing.T) {
	got := sim(t, "SetTimer(function() error('oops') end, 100)\nSetTimer(function() print 'later' end, 1000)", "", "-for", "1s")
	equal(t, "output", got.out, "later\n")
	contains(t, got.log, "ERROR mode.lua:1: oops\n    stack traceback:")
}

func TestBotsJoinInOrderAndSpawnWithinASecond(t *testing.T) {
	const bots = 60
	var want strings.Builder
	for i := range bots {
		fmt.Fprintf(&want, "%d\tbot%d\ttrue\n", i, i)
	}
	got := sim(t, `SetTimer(function()
  for _, pid in ipairs(GetPlayers()) do print(pid, GetPlayerName(pid), IsPlayerInWorld(pid)) end
end, 500)`, "", "-bots", fmt.Sprint(bots), "-idle", "-autospawn", "-for", "1s")
	equal(t, "players", got.out, want.String())
}

func TestAutospawnOnlyStandsInForTheMode(t *testing.T) {
	const script = `
dlmp.on("player_connect", function(p)
  if p:id() == 0 then p:spawn{x = 1, y = 2, z = 3} else SetSpawnInfo(p:id(), 4, 5, 6) end
end)
function OnPlayerSpawn(pid) print(pid, GetPlayerPos(pid)) end`
	equal(t, "without", sim(t, script, "", "-bots", "2", "-idle", "-for", "3s").out, "0\t1\t2\t3\n")
	equal(t, "with", sim(t, script, "", "-bots", "2", "-idle", "-for", "3s", "-autospawn").out, "0\t1\t2\t3\n1\t4\t5\t6\n")
}

func TestSeedDecidesTheRun(t *testing.T) {
	for what, script := range map[string]string{
		"math.random": "print(math.random(1e9))",
		"the bots":    "SetTimer(function() print(GetPlayerHealth(0), GetPlayerPos(1)) end, 1000, true)",
	} {
		play := func(seed string) string {
			return sim(t, script, "", "-bots", "4", "-autospawn", "-for", "20s", "-seed", seed).out
		}
		first := play("7")
		equal(t, what+" with the same seed", play("7"), first)
		if play("8") == first {
			t.Errorf("%s: another seed changed nothing", what)
		}
	}
}

const echoCommands = `
function OnPlayerCommandText(pid, cmd, args)
  print(GetServerTime() // 1000, IsPlayerAdmin(pid), cmd, args)
  return cmd ~= "players"
end`

func TestConsoleCommandsRunAsAnAdmin(t *testing.T) {
	input := "\ufeff/One a b\r\n\n# a comment\nwait 2s\n/players\n/" + strings.Repeat("x", 10_000) + "\nnonsense\n/last"
	got := sim(t, echoCommands, input, "-for", "5s")
	equal(t, "output", got.out, "1\ttrue\tone\ta b\n3\ttrue\tplayers\t\n3\ttrue\tlast\t\n")
	contains(t, got.log, "players count=0", "the line is too long", "nonsense: unknown command")
}

func TestConsoleManagesPlayers(t *testing.T) {
	const script = `
function OnPlayerCommandText(_, cmd)
  if cmd == "who" then print(IsPlayerAdmin(0), IsPlayerAdmin(1)) return true end
end`
	input := "/who\n/admin BOT1\n/who\nreload\n/who\nunadmin 1\nkick 0\n/who\nadmin Zoe\nsay\nwait soon\nstop\n/who"
	got := sim(t, script, input, "-bots", "2")
	equal(t, "output", got.out, "false\tfalse\nfalse\ttrue\nfalse\ttrue\nnil\tfalse\n")
	contains(t, got.log, "name=bot0 reason=kicked", `there is no player "Zoe"`, "say: give the text", "wait: it must be a time")
}

func TestOpenIdleInputDoesNotBlockASimulation(t *testing.T) {
	t.Parallel()
	p := start(t, "-sim", "-for", "1m", "-mode", write(t, "mode.lua", "function OnGameModeExit() print(GetServerTime() // 1000) end"))
	equal(t, "the time at the end", p.out.await(t, `\d+\n`), "60\n")
}

func TestLogKeepsTextAsText(t *testing.T) {
	var out buffer
	log := newLogger(&out, func() string { return "now" })
	log.With("name", "Zoë").Warn("a\x1b[2J\nnow INFO  forged\u202e", "text", "x=1\r\n", "id", 7)
	log.Debug("unseen")
	equal(t, "log", out.String(), `now WARN  a\x1b[2J`+"\n"+`    now INFO  forged\u202e name=Zoë text="x=1\r\n" id=7`+"\n")
}
