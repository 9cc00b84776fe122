// Package rules defines secret names, paths and token formats, and the data flow of commands.
//
// Every table is static data, because the hooks start once for each tool call.
package rules
