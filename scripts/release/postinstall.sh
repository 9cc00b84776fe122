#!/bin/sh
# A package cannot wire the agents: their settings are each user's own.
echo "secrets-guard: each user runs 'secretsctl install' to protect their agents,"
echo "and 'secretsctl uninstall' before this package is removed."
