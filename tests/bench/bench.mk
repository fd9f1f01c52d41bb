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

SCRIPTED_BENCHES := bench-daemon bench-load bench-export bench-preview

.PHONY: bench bench-races bench-arm $(SCRIPTED_BENCHES)
bench: need-bench
	$(MAKE) -j1 bench-races bench-daemon bench-arm

bench-races: need-bench
	$(MAKE) $(PARALLEL) $(RACES)
	$(RACES) $(BENCH)

$(SCRIPTED_BENCHES): bench-%: need-bench need-test-quick
	$(MAKE) $(PARALLEL) all
	CRAWLD_BUILD=$(BUILD) $(PYTHON) tests/bench/$*.py

bench-arm: need-bench need-test-kernels
	$(PYTHON) tests/bench/arm_estimate.py
