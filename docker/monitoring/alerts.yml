groups:
  - name: sametick
    rules:
      - alert: SametickDown
        expr: up{job="sametick"} == 0 or sametick_healthy == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "The server does not answer, or its ticks have stopped."
      - alert: SametickRoomHalted
        expr: sametick_rooms{state="halted"} > 0
        labels: {severity: critical}
        annotations:
          summary: "A script has halted a room. The log says why. Mend it, and run `admin adopt`."
      - alert: SametickRoomFailed
        expr: sametick_rooms{state="failed"} > 0
        labels: {severity: critical}
        annotations:
          summary: "A room has failed. The log says why, and `admin restart` starts it again."
      - alert: SametickRecordingStopped
        expr: sametick_recording_stopped == 1
        labels: {severity: critical}
        annotations:
          summary: "Room {{ $labels.room }} is not being recorded. Is the disk full?"
      - alert: SametickStoreFailing
        expr: sametick_store_failing == 1
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: "The store of saved players fails, so nobody new can join. The log says why."
      - alert: SametickSavesVoided
        expr: increase(sametick_store_void_ticks_total[5m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "Saves were refused, since a player's lease had gone to another room."
      - alert: SametickRecorderBehind
        expr: sametick_recorder_lag_seconds > 1
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "The disk is slow, so a crash would lose more than a second."
      - alert: SametickOverloaded
        expr: sametick_room_overloaded == 1
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "Room {{ $labels.room }} runs slower than it should."
      - alert: SametickScriptErrors
        expr: increase(sametick_script_errors_total[5m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "A game's scripts have errors. The log has the file and line."
      - alert: SametickPacketLoss
        expr: rate(sametick_lost_datagrams_total[5m]) / rate(sametick_sent_datagrams_total[5m]) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Over a tenth of what the server sends is lost."
