sametick_schema(recording_schema recording.fbs)

sametick_library(replay
  SOURCES aim_code.cpp block.cpp block_reader.cpp branch.cpp carry_edits.cpp carry_over.cpp
    cause_tracker.cpp changes.cpp compare_filter.cpp compression.cpp content_reading.cpp
    content_writing.cpp cursor.cpp diff.cpp divergence.cpp encoder.cpp input_columns.cpp
    playback.cpp profile.cpp recent_playback.cpp recorded_maps.cpp recorder.cpp recording.cpp
    rerecord.cpp source.cpp summary.cpp trace.cpp tracer.cpp verify.cpp wording.cpp
  PUBLIC sametick_match
  PRIVATE sametick_recording_schema sametick_files fmt::fmt PkgConfig::xxhash PkgConfig::zstd)
