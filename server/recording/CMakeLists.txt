sametick_library(recording
  SOURCES data_folder.cpp disk_writer.cpp durable_file.cpp match_file.cpp recovery.cpp
    recovery_mark.cpp room_recording.cpp
  PUBLIC sametick_replay Threads::Threads
  PRIVATE sametick_reading fmt::fmt)
