// Package netns runs a program where it can reach nothing but loopback.
package netns
