package luaapi_test

import (
	"testing"
	"time"

	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/world"
)

func TestRealClientsStayThroughAReload(t *testing.T) {
	g := newGame(t, `function OnPlayerRequestSpawn(pid) SetSpawnInfo(pid, 10 + pid, 20, 0) return pid == 0 end`)
	h := fraytest.New(t, g.w, fraytest.Config{})
	ann, bob := h.Join("Ann"), h.Join("Bob")
	h.WaitAlive(ann)
	h.Advance(time.Second)
	g.eval("IsPlayerInWorld(1), GetPlayerPos(0)", "false 10 20 0")

	g.reload(traceLife + `function OnPlayerRequestSpawn() end`)
	h.WaitAlive(ann, bob)
	g.expect("OnGameModeInit", "OnPlayerConnect 0", "OnPlayerSpawn 0", "OnPlayerConnect 1", "OnPlayerSpawn 1")
	g.eval("GetPlayerPos(1)", "0 0 0")
	fraytest.Expect[world.Leave](h)
}
