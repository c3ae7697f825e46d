package wire_test

import (
	"fmt"
	"log"

	"github.com/fray/fray/wire"
)

func Example() {
	sent := &wire.Say{Text: "hello"}
	body, err := wire.Append(nil, sent)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("kind %d, body % x\n", sent.Kind(), body)

	received := wire.New(sent.Kind())
	if err := wire.Decode(body, received); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%v %+v\n", received.Kind(), received)
	// Output:
	// kind 29, body 05 68 65 6c 6c 6f
	// Say &{Text:hello}
}
