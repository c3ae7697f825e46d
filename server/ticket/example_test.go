package ticket_test

import (
	"crypto/ed25519"
	"fmt"
	"log"
	"time"

	"github.com/fray/fray/server/ticket"
)

func Example() {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		log.Fatal(err)
	}

	// The backend gives the player a credential, for client.Config.Credential.
	credential, err := ticket.Sign(private, ticket.Ticket{
		Account: "user-41", Name: "Ann", Server: "eu-1", Expires: time.Now().Add(time.Minute),
	})
	if err != nil {
		log.Fatal(err)
	}

	// The server has only the public key, and sets server.Config.Login to checker.Login.
	checker, err := ticket.NewChecker(ticket.Config{Keys: []ed25519.PublicKey{public}, Server: "eu-1"})
	if err != nil {
		log.Fatal(err)
	}
	t, err := checker.Check(credential)
	fmt.Println(t.Account, t.Name, err)
	_, err = checker.Check(credential)
	fmt.Println(err)
	// Output:
	// user-41 Ann <nil>
	// The ticket has been used.
}
