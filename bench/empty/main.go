// Command empty does nothing, which no Go program can do faster.
package main

func main() {}
