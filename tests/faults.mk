.PHONY: test-faults

# FAULTS may be a number of trips for each component instead, and FAULTS_SEED picks other ones.
test-faults: need-go ## Run every case of an API error, throttling or a killed engine
	FAULTS='$(or $(FAULTS),all)' go -C tests test -count=1 -timeout 8h -parallel 8 -v ./faults
