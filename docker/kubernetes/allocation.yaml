# Asks for a seat: on a server that has players and space, or else on a fresh one.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  selectors:
    - matchLabels:
        agones.dev/fleet: sametick
      gameServerState: Allocated
      counters:
        players: {minAvailable: 1}
    - matchLabels:
        agones.dev/fleet: sametick
      gameServerState: Ready
