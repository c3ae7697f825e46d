package inspect_test

import (
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/fray/fray/server"
	"github.com/fray/fray/server/inspect"
	"github.com/fray/fray/world"
)

func Example() {
	w, err := world.New(world.Config{})
	if err != nil {
		log.Fatal(err)
	}
	srv, err := server.New(w, server.Config{})
	if err != nil {
		log.Fatal(err)
	}
	inspector, err := inspect.New(w, srv, inspect.Config{})
	if err != nil {
		log.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.Handle("/debug/fray/", inspector)

	// A host would now run http.ListenAndServe("127.0.0.1:7780", mux) beside
	// srv.ListenAndServe, and open http://127.0.0.1:7780/debug/fray/.
	answer := httptest.NewRecorder()
	mux.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "http://localhost/debug/fray/stats.json", nil))
	var stats server.Stats
	if err := json.Unmarshal(answer.Body.Bytes(), &stats); err != nil {
		log.Fatal(err)
	}
	fmt.Println(stats.Players, "players")
	// Output: 0 players
}
