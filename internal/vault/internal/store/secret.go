package store

import "time"

// A Secret is a value with the rules for its use. The JSON names in this file are the stored format.
type Secret struct {
	Name        string    `json:"name"`
	Value       string    `json:"value"`
	Description string    `json:"description,omitempty"`
	Updated     time.Time `json:"updated"`
	Tier        string    `json:"tier"`
	Domains     []string  `json:"domains,omitempty"`
	AllowIn     []string  `json:"allow_in,omitempty"`
	Commands    []Command `json:"commands,omitempty"`
}

// A Command is a pattern, with the executable and environment that were pinned when it was saved.
type Command struct {
	Pattern    string   `json:"pattern"`
	Executable string   `json:"executable"`
	Env        []string `json:"env,omitempty"` // the variables that can change the program's behaviour
}

// Secrets is the content of a vault, indexed by name.
type Secrets map[string]Secret
