package luaapi_test

import (
	"testing"
	"time"

	"github.com/fray/fray/world"
)

func TestAModeHearsThatAPlayerWentAndCameBack(t *testing.T) {
	const script = `trace("OnPlayerConnect", "OnPlayerAway", "OnPlayerResume", "OnPlayerDisconnect") ` +
		`dlmp.on("player_away", function(p, why, seconds) print(p:name(), why, seconds) end) ` +
		`dlmp.on("player_resume", function(p) print(p:name()) end)`
	g, ann, _ := newDuel(t, script)
	g.ok(g.w.Input.Disconnect(ann, world.LeaveTimeout, 1500*time.Millisecond))
	g.expect("OnPlayerAway 0 timeout 1.5", "Ann timeout 1.5")
	g.reload(script)
	g.expect("OnPlayerConnect 0", "OnPlayerConnect 1")
	g.eval("IsPlayerAway(0), IsPlayerAway(1), IsPlayerAway(2), IsPlayerConnected(0)", "true false nil true")
	_, err := g.w.Input.Join(world.Newcomer{Resumes: ann})
	g.ok(err)
	g.expect("OnPlayerResume 0", "Ann")
}
