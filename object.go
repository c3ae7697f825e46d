package fray

// ObjectType says what an object is, such as a medkit, a door or a car. The host
// chooses the numbers.
type ObjectType uint16
