# Clients of TCP and of WebSockets. The benchmark uses them too, so they need no GoogleTest.
sametick_library(callers SOURCES tcp_caller.cpp websocket_caller.cpp PUBLIC sametick_files)
