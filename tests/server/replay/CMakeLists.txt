sametick_test(replay-rooms SOURCES branch_room_test.cpp replay_room_test.cpp
  LINKS sametick_recording_checks sametick_replay_rooms sametick_rig)
