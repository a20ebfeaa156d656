raise SystemExit("absent today")
