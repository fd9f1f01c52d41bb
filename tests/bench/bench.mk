# The peers are linked into the benchmark alone. BENCH holds options for it; try BENCH=--help.
RACES := $(BUILD)/tests/bench/races
RACE_SOURCES := $(addprefix tests/bench/,races.c race_crawl.c race_logo.c shows.c quality.c \
	peers.c peer_numpy.c)

$(BUILD)/tests/bench/peer_opencv.o: tests/bench/peer_opencv.cpp tests/bench/peers.h
	$(call say,CXX,$<)
	@mkdir -p $(@D)
	$(CXX) -O2 -Wall -Wextra -Isrc -isystem /usr/include/opencv4 -c $< -o $@

$(RACES): $(RACE_SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/tests/bench/peer_opencv.o $(BUILD)/libcrawld.a
	$(call say,LINK,$@)
	$(CXX) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -lyuv -lpixman-1 -lopencv_imgproc -lopencv_core -o $@

.PHONY: bench
bench: $(RACES)
	$(RACES) $(BENCH)
