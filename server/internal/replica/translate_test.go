package replica

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"testing"

	"github.com/fray/fray/world"
)

// inspect visits every node of the Go files that match a pattern.
func inspect(t *testing.T, pattern string, visit func(ast.Node)) {
	files, _ := filepath.Glob(pattern)
	for _, name := range files {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			visit(node)
		}
	}
}

func TestEveryNoticeOfTheWorldHasAMessage(t *testing.T) {
	// These are for the server itself.
	translated, notices := []string{"GoneNotice", "GroupNotice", "WeightNotice", "DropNotice", "ResumeNotice"}, 0
	inspect(t, "translate.go", func(node ast.Node) {
		if clause, ok := node.(*ast.CaseClause); ok {
			for _, typ := range clause.List {
				if name, ok := typ.(*ast.SelectorExpr); ok {
					translated = append(translated, name.Sel.Name)
				}
			}
		}
	})
	inspect(t, "../../../world/*.go", func(node ast.Node) {
		if method, ok := node.(*ast.FuncDecl); ok && method.Recv != nil && method.Name.Name == "notice" && method.Type.Results == nil {
			notices++
			if name := method.Recv.List[0].Type.(*ast.Ident).Name; !slices.Contains(translated, name) {
				t.Errorf("translate has no case for world.%s", name)
			}
		}
	})
	if notices < 20 {
		t.Errorf("found only %d notices", notices)
	}
}

func TestANoticeWithNoMessageIsReported(t *testing.T) {
	w, err := world.New(world.Config{})
	if err != nil {
		t.Fatal(err)
	}
	var reported error
	w.OnError(func(err error) { reported = err })
	New(w, Config{TickRate: 30, ViewRadius: 1}).Apply(&world.Effect{Audience: world.ToEveryone, Notice: &world.Shot{}})
	if want := "server: internal error: no message for a *world.Shot"; reported == nil || reported.Error() != want {
		t.Errorf("the report is %v", reported)
	}
}
