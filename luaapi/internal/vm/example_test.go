package vm_test

import (
	"fmt"
	"log"
	"os"

	lua "github.com/Shopify/go-lua"

	"github.com/fray/fray/luaapi/internal/vm"
)

func Example() {
	chunk, err := vm.CompileSource("mode.lua", `function OnTurn(yaw) print(Double(yaw) % 360) return Double() end`)
	if err != nil {
		log.Fatal(err)
	}
	r, err := vm.New(vm.Config{Print: os.Stdout})
	if err != nil {
		log.Fatal(err)
	}
	r.State().Register("Double", func(l *lua.State) int {
		l.PushNumber(2 * vm.CheckNumber(l, 1))
		return 1
	})
	if err := r.Run(chunk); err != nil {
		log.Fatal(err)
	}
	if onTurn, ok := r.Global("OnTurn"); ok {
		fmt.Println(r.Call(onTurn, func(l *lua.State) { l.PushNumber(-45) }, nil))
	}
	r.Close()
	// Output:
	// 270
	// mode.lua:1: bad argument #1 to 'Double' (number expected, got no value)
}
