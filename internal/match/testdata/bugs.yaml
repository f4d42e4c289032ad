# Small bugs with the labels that history would give them: the lines that the fix changed,
# and its commit message. All of it is model-written and model-labelled, and none of it was
# used to fit a weight. "hits" report the bug, and "others" are fair remarks on something else.
- file: cache/store.go
  start: 40
  change: |
    func (s *Store) Refresh(key string) error {
    	s.mu.Lock()
    	entry, ok := s.entries[key]
    	if !ok {
    		return ErrMissing
    	}
    	value, _ := s.loader.Load(key)
    	entry.value, entry.loaded = value, time.Now()
    	s.mu.Unlock()
    	return nil
    }
  fix: |2
    -	s.mu.Lock()
    +	s.mu.Lock()
    +	defer s.mu.Unlock()
     	entry, ok := s.entries[key]
    -	s.mu.Unlock()
  lines: 41-44
  description: Fix hang after refreshing an evicted key.
  hits:
    - {line: 44, message: "The early return leaves s.mu locked, so every later call on the store blocks forever. Use defer s.mu.Unlock()."}
    - {line: 48, message: "Unlock is only reached on success. With a missing key the mutex stays held and the next caller hangs."}
  others:
    - {line: 46, message: "The error from loader.Load is discarded, so a failed load overwrites a good value with nil."}
    - {line: 40, message: "Exported method Refresh should have a doc comment."}
- file: api/paging.py
  start: 10
  change: |
    def paginate(items, page, size=20):
        page = int(page)
        total_pages = len(items) // size
        if page > total_pages:
            raise NotFound("no such page")
        start = (page - 1) * size
        rows = items[start:start + size]
        log.info("served %s", rows)
        return {"rows": rows, "pages": total_pages}
  fix: |2
         page = int(page)
    -    total_pages = len(items) // size
    +    total_pages = math.ceil(len(items) / size)
         if page > total_pages:
  lines: 12
  description: "Closes #4412."
  hits:
    - {line: 12, message: "Floor division drops the last partial page: with 45 items total_pages is 2. Use math.ceil."}
    - {line: 13, message: "A list shorter than size has total_pages 0, so even page 1 raises NotFound. Round up."}
  others:
    - {line: 17, message: "Logging whole rows at info level can leak customer data."}
    - {line: 18, message: "Consider returning a typed object in place of a dict."}
- file: src/merge.js
  start: 1
  change: |
    export function merge(target, source, depth = 0) {
      if (depth > 1000) throw 'too deep';
      console.log('merging', source);
      const started = Date.now();
      metrics.count('merge');
      trace(started);
      for (const key in source) {
        if (isObject(source[key])) {
          target[key] = merge(target[key] || {}, source[key], depth + 1);
        } else {
          target[key] = source[key];
        }
      }
      return target;
    }
  fix: |2
       for (const key in source) {
    +    if (key === '__proto__' || key === 'constructor') continue;
         if (isObject(source[key])) {
  lines: 7-9
  description: Security patch for CVE-2031-10001.
  hits:
    - {line: 9, message: "A __proto__ key in source is followed into Object.prototype, which allows prototype pollution."}
    - {line: 7, message: "Keys are copied unfiltered. Skip constructor and __proto__, or attacker JSON changes every object."}
  others:
    - {line: 2, message: "Throw an Error and not a string, so that callers get a stack trace."}
    - {line: 3, message: "Leftover console.log."}
- file: src/main/java/shop/Coupon.java
  start: 60
  change: |
    public boolean appliesTo(Order order) {
        SimpleDateFormat format = SHARED_FORMAT;
        Date expiry = format.parse(expiresOn);
        if (expiry.before(new Date())) {
            return false;
        }
        double minimum = Double.parseDouble(minimumTotal);
        if (order.total() < minimum) {
            return false;
        }
        return order.getCountry() == country;
    }
  fix: |2
         }
    -    return order.getCountry() == country;
    +    return Objects.equals(order.getCountry(), country);
     }
  lines: 70
  description: Coupons were rejected for orders loaded from the database.
  hits:
    - {line: 70, message: "The country strings are compared with ==, which tests identity. Use equals."}
    - {line: 70, message: "getCountry() == country is false for equal strings that are not interned, so valid coupons are rejected."}
  others:
    - {line: 61, message: "SimpleDateFormat is not thread-safe, and this instance is shared."}
    - {line: 66, message: "Money should be BigDecimal, not double."}
- file: lib/uploader.rb
  start: 20
  change: |
    def upload(path)
      attempts = 0
      file = File.open(path, "rb")
      begin
        client.put(bucket, File.basename(path), body: file)
      rescue Timeout::Error
        attempts += 1
        sleep 1
        retry if attempts < 5
      end
      notify("uploaded #{path}")
    end
  fix: |2
         attempts += 1
    +    file.rewind
         sleep 1
  lines: 26-28
  description: Empty objects after a retried upload.
  hits:
    - {line: 28, message: "The retry sends the same handle without a rewind, so the second attempt uploads an empty or truncated body."}
    - {line: 24, message: "file has been read to the end by the first put; rewind it before you retry."}
  others:
    - {line: 22, message: "The file is never closed. Use the block form of File.open."}
    - {line: 27, message: "Use exponential backoff with jitter in place of a fixed sleep."}
- file: src/frame.rs
  start: 100
  change: |
    pub fn parse(buf: &[u8]) -> Result<Frame, Error> {
        if buf.len() < HEADER_LEN {
            return Err(Error::Short);
        }
        let kind = Kind::try_from(buf[0]).unwrap();
        let flags = buf[1];
        debug!("flags {}", flags);
        let stream = u16::from_be_bytes([buf[2], buf[3]]);
        let length = u16::from_be_bytes([buf[4], buf[5]]) as usize;
        let payload = buf[HEADER_LEN..HEADER_LEN + length].to_vec();
        Ok(Frame { kind, flags, stream, payload })
    }
  fix: |2
         let length = u16::from_be_bytes([buf[4], buf[5]]) as usize;
    -    let payload = buf[HEADER_LEN..HEADER_LEN + length].to_vec();
    +    let payload = buf.get(HEADER_LEN..HEADER_LEN + length).ok_or(Error::Short)?.to_vec();
  lines: 109
  description: Don't crash on truncated frames found by fuzzing.
  hits:
    - {line: 109, message: "length comes from the peer and is not checked against buf.len(), so a truncated payload panics. Return Error::Short."}
    - {line: 108, message: "The slice can go out of bounds when the declared length exceeds the buffer. Use buf.get(..) and ok_or."}
  others:
    - {line: 104, message: "Kind::try_from is unwrapped; map an unknown kind to a protocol error."}
    - {line: 106, message: "This debug line runs for every frame and is noisy."}
