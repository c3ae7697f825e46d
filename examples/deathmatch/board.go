package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/fray/fray"
	"github.com/fray/fray/world"
)

// board keeps the score and tells everyone of it: in chat, to the host, and as
// state for a client to draw.
//
// The world's state has "arena" (metres a side), "round", "goal" (the kills
// that win it), "red" and "blue" (their kills in it) and, between two rounds,
// "winner". A player's has "kills", "deaths" and "assists".
type board struct {
	w      *world.World
	report func(line string)

	round        int
	points, wins map[fray.Team]int
	rows         map[fray.ID]*row
}

// row is a player's line on the scoreboard. It runs through all rounds.
type row struct {
	name                   string
	team                   fray.Team
	kills, deaths, assists int
}

func newBoard(w *world.World, report func(string)) *board {
	b := &board{w: w, report: report, points: map[fray.Team]int{}, wins: map[fray.Team]int{}, rows: map[fray.ID]*row{}}
	b.publish("arena", arenaSize)
	b.publish("goal", killsToWin)
	world.On(w, func(e world.Leave) {
		// Those who stay to the end stay on the final scoreboard.
		if e.Reason != world.LeaveShutdown {
			delete(b.rows, e.Player)
			b.announce(fray.NoTeam, "%s left (%s)", e.Name, e.Reason)
		}
	})
	return b
}

func (b *board) enlist(id fray.ID, team fray.Team) {
	b.rows[id] = &row{name: b.w.Name(id), team: team}
	b.announce(team, "%s joined %s", b.w.Name(id), teams[team].name)
}

func (b *board) beginRound() {
	b.round++
	clear(b.points)
	b.publish("round", b.round)
	b.publishPoints()
	check(b.w, b.w.State.SetGlobal("winner", ""))
	b.announce(fray.NoTeam, "Round %d: the first team to %d kills wins", b.round, killsToWin)
}

func (b *board) endRound(winner fray.Team) {
	b.wins[winner]++
	check(b.w, b.w.State.SetGlobal("winner", teams[winner].name))
	b.announce(winner, "Team %s wins round %d (red %d, blue %d)", teams[winner].name, b.round, b.points[red], b.points[blue])
}

// record counts a death, and returns the team that scored by it, if any.
func (b *board) record(e world.Death) fray.Team {
	b.credit(e.Victim, func(r *row) { r.deaths++ })
	for _, assist := range e.Assists {
		b.credit(assist.Attacker, func(r *row) { r.assists++ })
	}
	scorer := fray.NoTeam
	b.credit(e.Killer, func(r *row) {
		r.kills++
		b.points[r.team]++
		scorer = r.team
	})
	b.publishPoints()
	b.announce(scorer, "%s", b.obituary(e))
	return scorer
}

// credit changes a player's row, if he has one.
func (b *board) credit(id fray.ID, change func(*row)) {
	if r, ok := b.rows[id]; ok {
		change(r)
		b.publishOf(id, "kills", r.kills)
		b.publishOf(id, "deaths", r.deaths)
		b.publishOf(id, "assists", r.assists)
	}
}

// obituary gives a line such as "Ann killed Bob (rifle, head), assisted by Eve".
func (b *board) obituary(e world.Death) string {
	line := b.w.Name(e.Victim) + " died"
	if !e.Killer.IsZero() {
		line = b.w.Name(e.Killer) + " killed " + b.w.Name(e.Victim)
	}
	if weapon, ok := b.w.Combat.Weapon(e.Weapon); ok && e.Part != fray.NoPart {
		line += fmt.Sprintf(" (%s, %v)", weapon.Name, e.Part)
	} else if ok {
		line += fmt.Sprintf(" (%s)", weapon.Name)
	}
	var helpers []string
	for _, assist := range e.Assists {
		helpers = append(helpers, b.w.Name(assist.Attacker))
	}
	if len(helpers) > 0 {
		line += ", assisted by " + strings.Join(helpers, ", ")
	}
	return line
}

// scoreboard lays out the standings, best player first.
func (b *board) scoreboard() string {
	var text strings.Builder
	fmt.Fprintf(&text, "Round %d: red %d, blue %d. Rounds won: red %d, blue %d.\n\n",
		b.round, b.points[red], b.points[blue], b.wins[red], b.wins[blue])
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "PLAYER\tTEAM\tKILLS\tDEATHS\tASSISTS")
	for _, r := range slices.SortedFunc(maps.Values(b.rows), byRank) {
		fmt.Fprintf(table, "%s\t%s\t%d\t%d\t%d\n", r.name, teams[r.team].name, r.kills, r.deaths, r.assists)
	}
	_ = table.Flush() // writing to a string cannot fail
	return text.String()
}

func byRank(a, b *row) int {
	return cmp.Or(b.kills-a.kills, a.deaths-b.deaths, strings.Compare(a.name, b.name))
}

func (b *board) announce(team fray.Team, format string, args ...any) {
	line := fmt.Sprintf(format, args...)
	b.report(line)
	check(b.w, b.w.Chat.Broadcast(world.Line{Text: line, Color: teams[team].color}))
}

func (b *board) tell(id fray.ID, line string) {
	check(b.w, b.w.Chat.Send(id, world.Line{Text: line}))
}

func (b *board) publish(key string, n int) { check(b.w, b.w.State.SetGlobal(key, strconv.Itoa(n))) }

func (b *board) publishOf(player fray.ID, key string, n int) {
	check(b.w, b.w.State.Set(player, key, strconv.Itoa(n)))
}

func (b *board) publishPoints() {
	b.publish("red", b.points[red])
	b.publish("blue", b.points[blue])
}

// check reports the orders that the world refused, which a handler has nobody
// to return to. A player's leaving in the middle of one is no fault.
func check(w *world.World, errs ...error) {
	for _, err := range errs {
		if err != nil && !errors.Is(err, world.ErrLeaving) {
			w.ReportError(err)
		}
	}
}
