package link_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"testing"

	"github.com/fray/fray/wire/link"
)

// The fixture holds Alice's key pair from RFC 7748, section 6.1.
const (
	keyFixture    = "testdata/v1/server.key"
	fixtureSecret = "77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a"
	fixturePublic = "8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a"
)

func readFile(t tester, path string) []byte {
	t.Helper()
	b, err := os.ReadFile(path)
	check(t, err)
	return b
}

func fixtureKey(t tester) (key link.Key) {
	t.Helper()
	check(t, key.UnmarshalText(readFile(t, keyFixture)))
	return key
}

func TestKeyFileKeepsItsFormat(t *testing.T) {
	key := fixtureKey(t)
	want(t, "public key", key.Public().String(), fixturePublic)
	text, err := key.MarshalText()
	check(t, err)
	want(t, "file", string(text), string(readFile(t, keyFixture)))
}

func TestKeyFileSurvivesAnEditor(t *testing.T) {
	text := "\ufeff\n" + strings.NewReplacer("\n", " \r\n\r\n", "secret ", "\tsecret  ", fixtureSecret, strings.ToUpper(fixtureSecret)).Replace(string(readFile(t, keyFixture)))
	var key link.Key
	check(t, key.UnmarshalText([]byte(strings.TrimSpace(text))))
	want(t, "public key", key.Public().String(), fixturePublic)
}

func TestBadKeyFileIsExplainedAndChangesNothing(t *testing.T) {
	good := string(readFile(t, keyFixture))
	for _, c := range []struct{ text, says string }{
		{"", "not a key file"},
		{fixtureSecret, "not a key file"},
		{strings.Replace(good, "v1", "v2", 1), "another version"},
		{good + "secret " + fixtureSecret, "one secret line"},
		{strings.Replace(good, "secret ", "# ", 1), "one secret line"},
		{good[:len(good)-3], `"secret" and 64`},
		{strings.Replace(good, "public 8", "public z", 1), `"public" and 64`},
		{strings.Replace(good, "7318", "7319", 1), "damaged"},
	} {
		key := fixtureKey(t)
		err := key.UnmarshalText([]byte(c.text))
		if err == nil || !strings.Contains(err.Error(), c.says) || strings.Contains(err.Error(), fixtureSecret[20:40]) {
			t.Errorf("%q: got %v, want an error that says %q", c.text, err, c.says)
		}
		want(t, "key", key.Public().String(), fixturePublic)
	}
}

func TestSecretStaysOutOfPrintsAndLogs(t *testing.T) {
	key := fixtureKey(t)
	var out bytes.Buffer
	for _, v := range []any{key, &key, []link.Key{key}, link.ListenConfig{Key: key}, struct{ hidden link.Key }{key}} {
		for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q", "%x", "%d"} {
			fmt.Fprintf(&out, verb+"\n", v)
		}
		slog.New(slog.NewTextHandler(&out, nil)).Info("", "v", v)
		slog.New(slog.NewJSONHandler(&out, nil)).Info("", "v", v)
	}
	for _, secret := range []string{fixtureSecret[:8], "119 7 109 10", "0x77, 0x7,", "w\am\n"} {
		if strings.Contains(out.String(), secret) {
			t.Fatalf("%q is in:\n%s", secret, &out)
		}
	}
	want(t, "printed key", fmt.Sprint(key), "secret key of "+fixturePublic)
}

func TestZeroKeyIsNoKey(t *testing.T) {
	var key link.Key
	_, err := key.MarshalText()
	want(t, "saved", err == nil, false)
	want(t, "public half", key.Public(), link.PublicKey{})
	want(t, "printed", key.String(), "no key")
}

func TestGeneratedKeysDiffer(t *testing.T) {
	a, err := link.GenerateKey(nil)
	check(t, err)
	b, err := link.GenerateKey(nil)
	check(t, err)
	want(t, "equal", a.Public() == b.Public(), false)
}

func TestPublicKeyAsText(t *testing.T) {
	parsed, err := link.ParsePublicKey(" " + strings.ToUpper(fixturePublic) + "\r\n")
	check(t, err)
	want(t, "parsed", parsed, fixtureKey(t).Public())
	for _, key := range []link.PublicKey{parsed, {}} {
		text, err := json.Marshal(key)
		check(t, err)
		back := link.PublicKey{9}
		check(t, json.Unmarshal(text, &back))
		want(t, "through JSON", back, key)
	}
	for _, bad := range []string{"", " ", fixturePublic[2:], fixturePublic + "00", "zz" + fixturePublic[2:], strings.Repeat("0", 64)} {
		_, err := link.ParsePublicKey(bad)
		want(t, "parsed "+bad, err == nil, false)
	}
	want(t, "read a typo", parsed.UnmarshalText([]byte("oops")) == nil, false)
	want(t, "key after a typo", parsed.String(), fixturePublic)
}
