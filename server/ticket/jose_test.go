package ticket_test

import (
	"crypto/ed25519"
	"encoding/json"
	"os"
	"os/exec"
	"testing"

	"github.com/golang-jwt/jwt/v5"

	"github.com/fray/fray/server/ticket"
)

func TestATicketMintedByJoseIsGood(t *testing.T) {
	const folder = "testdata/jose"
	if _, err := os.Stat(folder + "/node_modules/jose"); err != nil {
		giveUp := t.Skipf
		if os.Getenv("FRAY_REQUIRE_TOOLS") == "1" {
			giveUp = t.Fatalf
		}
		giveUp("jose is missing: run npm ci in server/ticket/%s", folder)
	}
	mint := exec.CommandContext(t.Context(), "node", folder+"/mint.js")
	mint.Stderr = t.Output()
	out, err := mint.Output()
	noError(t, err)
	var minted struct{ Key, Token string }
	noError(t, json.Unmarshal(out, &minted))
	key, err := jwt.ParseEdPublicKeyFromPEM([]byte(minted.Key))
	noError(t, err)

	checker, err := ticket.NewChecker(ticket.Config{Keys: []ed25519.PublicKey{key.(ed25519.PublicKey)}, Server: "eu-1", Match: "m7"})
	noError(t, err)
	got, err := checker.Check([]byte(minted.Token))
	noError(t, err)
	wantEqual(t, "the ticket", []string{got.Account, got.Name, string(got.Data)}, []string{"user-41", "Zoë", `{"rank":12}`})
}
