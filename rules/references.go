package rules

import "secrets-guard/internal/text/wordset"

// SecretReferences match the addresses of items in secret managers, which a tool replaces with the
// value when it starts a program.
const SecretReferences wordset.Set = `
	op://*/* keeper://*/* pass://*/* bws://* sm://* doppler://* infisical://* berglas://*/* vault://*/* vault:*/*#* ref+*://*
	arn:aws:secretsmanager:* arn:aws:ssm:* {{resolve:*}} projects/*/secrets/* @Microsoft.KeyVault(*)`
