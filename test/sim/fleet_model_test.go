package sim_test

// This file holds the model of seats, spectators and groups.

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

// fleetModel knows seats and spectators only from the events, and groups only from the host's orders.
type fleetModel struct {
	seated   map[fray.ID]berth
	watching map[fray.ID]fray.ID
	ridden   map[fray.ID]fray.Place // where each vehicle with someone in it was after the last tick

	words   int
	readers map[string]map[fray.ID]bool // by a word or a secret's value: all who have been entitled to it
	secrets map[secretKey]secretValue
}

// berth is the part of a seat that a change of the vehicle's settings leaves alone.
type berth struct {
	vehicle fray.ID
	number  int
}

type secretKey struct {
	of  fray.ID
	key string
}

type secretValue struct {
	value string
	to    audience
}

// audience is a group, beside the model's own test of who is in it.
type audience struct {
	group world.Group
	has   func(world.Character) bool
}

func (f *fleet) startModel() {
	f.fleetModel = fleetModel{
		seated: map[fray.ID]berth{}, watching: map[fray.ID]fray.ID{}, readers: map[string]map[fray.ID]bool{}, secrets: map[secretKey]secretValue{},
	}
	world.On(f.w, func(e world.Event) {
		f.note(e)
		if rule := f.handle(e); rule != "" {
			f.failf("the last event broke a rule: %s", rule)
		}
	})
}

// handle returns the rule that an event breaks, if any.
func (f *fleet) handle(event world.Event) (broken string) {
	unless := func(ok bool, rule string) { broken = cmp.Or(broken, map[bool]string{false: rule}[ok]) }
	const freedFirst = "seats are freed before a death, a knock-out, a spawn, a carry or a going"
	switch e := event.(type) {
	case world.SeatStart:
		seat := berth{e.Vehicle, e.Number}
		unless(!f.rides(e.Who) && f.seated[e.Vehicle] == berth{}, "only those on foot get in, and nothing rides in a chain")
		unless(!slices.Contains(slices.Collect(maps.Values(f.seated)), seat), "a seat has one occupant")
		f.seated[e.Who] = seat
	case world.SeatEnd:
		f.counts[string(e.Reason)]++
		unless(f.seated[e.Who] == berth{e.Vehicle, e.Number}, "a seat is freed once")
		delete(f.seated, e.Who)
		delete(f.ridden, e.Vehicle)
	case world.SpectateStart:
		_, already := f.watching[e.Player]
		unless(!already && !f.followed(e.Player), "a spectator has one view, and nobody follows them")
		f.watching[e.Player] = e.Target
	case world.SpectateEnd:
		f.counts["view: "+string(e.Reason)]++
		target, watches := f.watching[e.Player]
		unless(watches && target == e.Target, "spectating ends once")
		delete(f.watching, e.Player)
	case world.Death:
		unless(!f.rides(e.Victim), freedFirst)
	case world.KnockOut:
		unless(!f.rides(e.Who), freedFirst)
	case world.CarryStart:
		unless(!f.rides(e.Carrier) && !f.rides(e.Body), freedFirst)
	case world.Spawn:
		unless(!f.rides(e.Who), freedFirst)
	case world.Destroy:
		unless(!f.rides(e.Who) && !f.followed(e.Who), freedFirst)
	case world.Leave:
		_, watches := f.watching[e.Player]
		unless(!f.rides(e.Player) && !f.followed(e.Player) && !watches, freedFirst)
	case world.Refused:
		if _, seated := f.seated[e.Who]; seated && e.Refusal.Reason == fray.ErrTooFast && e.Action == world.ActionMove {
			f.counts["corrected"]++
		}
	}
	return broken
}

// rides reports whether id sits in a vehicle, or anyone in it.
func (f *fleet) rides(id fray.ID) bool {
	for who, seat := range f.seated {
		if who == id || seat.vehicle == id {
			return true
		}
	}
	return false
}

func (f *fleet) followed(id fray.ID) bool {
	return slices.Contains(slices.Collect(maps.Values(f.watching)), id)
}

func (f *fleet) placeOf(id fray.ID) (fray.Place, bool) {
	if o, ok := f.w.Objects.Get(id); ok {
		return o.Place, true
	}
	c, ok := f.w.Character(id)
	return c.Place, ok
}

// checkTick holds the world to the model.
func (f *fleet) checkTick() {
	f.entitle()
	ridden := map[fray.ID]fray.Place{}
	for pose := range f.w.Poses() {
		c, _ := f.w.Character(pose.ID)
		if rule := cmp.Or(f.checkSeat(&c), f.checkView(&c, &pose)); rule != "" {
			f.failf("%s; the world has %+v and the model %+v", rule, c, f.seated[c.ID])
		}
		if c.Seat.Taken() {
			ridden[c.Seat.Vehicle] = c.Place
		}
	}
	f.ridden = ridden
}

func (f *fleet) checkSeat(c *world.Character) (broken string) {
	if f.seated[c.ID] != (berth{c.Seat.Vehicle, c.Seat.Number}) {
		return "the events tell of every seat"
	}
	if !c.Seat.Taken() {
		return ""
	}
	at, _ := f.placeOf(c.Seat.Vehicle)
	mount, isMount := f.w.Character(c.Seat.Vehicle)
	busy := f.w.Carries.Activities(c.ID)
	before, wasRidden := f.ridden[c.Seat.Vehicle]
	switch {
	case c.Place != at:
		return "an occupant is where the vehicle is"
	case !c.Alive() || c.Restrained() || isMount && (!mount.Alive() || mount.Restrained()):
		return "occupants and mounts are alive, awake and in no carry"
	case slices.Contains(busy, carry.Riding) == slices.Contains(busy, carry.InCart) || slices.Contains(busy, carry.Falling):
		return "a seat is an occupant's one blocking activity"
	case c.ID == f.crew[0].ID():
		return "a client of the first release takes no seat"
	case !wasRidden || before == at:
	case !before.Meets(at) || before.Pos.Dist(at.Pos) > fleetSpeed*float32((moveBurst+maxOutage).Seconds()):
		return "nobody rides further than the speed explains"
	case c.Seat.Driving:
		f.counts[map[fray.Kind]string{fray.Player: "driven by a player", fray.NPC: "driven by an NPC"}[c.Kind]]++
	case c.Seat.Number == world.DriverSeat:
		f.counts["moved by the host"]++
	}
	return ""
}

func (f *fleet) checkView(c *world.Character, pose *world.Pose) (broken string) {
	target, watches := f.watching[c.ID]
	actual, spectates := f.w.Spectators.Get(c.ID)
	followed, _ := f.w.Character(target)
	switch {
	case watches != spectates || target != actual.Target:
		return "the events tell of every spectator"
	case !watches && c.InWorld() && !pose.Visible:
		return "whoever is in the world and no spectator is seen"
	case !watches:
	case pose.Visible || c.Phase == spawn.Alive || c.Phase == spawn.Granted:
		return "a spectator is unseen, and dead or in PreSpawn"
	case target.IsZero():
	case pose.Place != followed.Place || followed.Phase == spawn.PreSpawn || f.w.Views.Weight(c.ID, target) == world.Hidden:
		return "a spectator's view is at a target whom they may see"
	}
	return ""
}

// newAudience draws a group that has to do with a character.
func (f *fleet) newAudience(id fray.ID, byPlace bool) audience {
	team, at := fray.Team(f.IntN(3)), f.point().In(0)
	eye := func(c world.Character) (fray.Place, bool) {
		if watching, ok := f.w.Spectators.Get(c.ID); ok {
			return watching.Place, true
		}
		return c.Place, c.Phase != spawn.PreSpawn
	}
	all := []audience{
		{world.Everyone(), func(world.Character) bool { return true }},
		{world.Only(id), func(c world.Character) bool { return c.ID == id }},
		{world.OnTeam(team), func(c world.Character) bool { return team != 0 && c.Team == team }},
		{world.TeamOf(id), func(c world.Character) bool {
			other, _ := f.w.Character(id)
			return c.ID == id || other.Team != 0 && c.Team == other.Team
		}},
	}
	if byPlace {
		all = append(all,
			audience{world.InWorld(1), func(c world.Character) bool { from, _ := eye(c); return from.World == 1 }},
			audience{world.Near(at, 15), func(c world.Character) bool {
				from, there := eye(c)
				return there && from.Meets(at) && from.Pos.Dist(at.Pos) <= 15
			}},
		)
	}
	return pick(f.sim, all...)
}

func (f *fleet) newWord() string {
	f.words++
	word := fmt.Sprint("word", f.words)
	f.readers[word] = map[fray.ID]bool{}
	return word
}

// address notes who must hear a word that is about to go out, and who alone may.
func (f *fleet) address(word string, to audience, speaker fray.ID) {
	for c := range f.w.Players() {
		f.readers[word][c.ID] = to.has(c) || c.ID == speaker
	}
	for _, c := range f.crew {
		if c != nil && f.readers[word][c.ID()] {
			c.owed[word] = true
		}
	}
}

func (f *fleet) sendWord(id fray.ID) (err error) {
	word, to := f.newWord(), f.newAudience(id, true)
	if f.chance(0.5) {
		err = f.w.SendTo(to.group, world.Message{Data: []byte(word)})
	} else {
		err = f.w.Chat.SendTo(to.group, world.Line{Text: word})
	}
	if err == nil {
		f.address(word, to, fray.ID{})
	}
	return err
}

func (f *fleet) keepSecret(id fray.ID) (err error) {
	key, s := secretKey{pick(f.sim, id, id, fray.ID{}), pick(f.sim, "a", "b")}, secretValue{f.newWord(), f.newAudience(f.anyone(), false)}
	if f.chance(0.15) {
		s.value = ""
	}
	if key.of.IsZero() {
		err = f.w.State.SetGlobalFor(s.to.group, key.key, s.value)
	} else {
		err = f.w.State.SetFor(s.to.group, key.of, key.key, s.value)
	}
	if err == nil {
		f.secrets[key] = s
	}
	return err
}

// entitle adds those who are in each secret's group now to its readers.
func (f *fleet) entitle() {
	players := slices.Collect(f.w.Players())
	for key, s := range f.secrets {
		if _, here := f.placeOf(key.of); s.value == "" || !here && !key.of.IsZero() {
			delete(f.secrets, key)
			continue
		}
		for _, c := range players {
			f.readers[s.value][c.ID] = f.readers[s.value][c.ID] || s.to.has(c)
		}
	}
}

// hear checks that a client is told nothing that is not for it.
func (f *fleet) hear(c *crewMember, m wire.Message, released bool) {
	var told []wire.Entry
	var seat wire.Seat
	switch m := m.(type) {
	case *wire.State:
		told = []wire.Entry{{Key: m.Key, Value: m.Value}}
	case *wire.Appear:
		told, seat = m.State, m.Status.Seat
	case *wire.Object:
		told = m.State
	case *wire.Chat:
		told = []wire.Entry{{Value: m.Text}}
	case *wire.Custom:
		told = []wire.Entry{{Value: string(m.Data)}}
	case *wire.Status:
		seat = m.Seat
	case *wire.SeatEnd:
		seat = m.Seat
	}
	if released && (seat.Taken() || m.Kind() == wire.KindSpectating) {
		f.failf("a client of the first release heard %+v", m)
	}
	for _, e := range told {
		if !strings.HasPrefix(e.Value, "word") {
			continue
		}
		f.counts[map[bool]string{true: "word heard", false: "secret heard"}[e.Key == ""]]++
		// One who joined and left within a tick was never looked at.
		if entitled, known := f.readers[e.Value][c.ID()]; !entitled && (known || e.Key == "") {
			f.failf("%v heard %+v, which is not for them", c.ID(), m)
		}
		delete(c.owed, e.Value)
	}
}

// checkSecrets compares the words and the state that a client has with the model's.
func (f *fleet) checkSecrets(c *crewMember) error {
	if len(c.owed) > 0 {
		return fmt.Errorf("they have not heard %v", c.owed)
	}
	me, _ := f.w.Character(c.ID())
	for key, s := range f.secrets {
		state := c.State(key.of)
		_, character := c.Character(key.of)
		_, object := c.Object(key.of)
		if key.of.IsZero() {
			state = c.GlobalState()
		} else if !character && !object && key.of != me.ID {
			continue
		}
		if (state[key.key] == s.value) != s.to.has(me) {
			return fmt.Errorf("they have %q for %+v, whose value is %q; it is for them: %t", state[key.key], key, s.value, s.to.has(me))
		}
	}
	return nil
}
