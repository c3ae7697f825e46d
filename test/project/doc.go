// Package project holds the tests of the module as a whole: who imports whom,
// and whether the manual compiles and links.
package project
