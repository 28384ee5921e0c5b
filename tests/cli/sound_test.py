"""Sound, the camera, keyframes and the loop, from the command line."""
import contextlib
import os
import shutil
import threading
import time
import unittest
import wave

import numpy as np
from numpy.testing import assert_allclose

from in_a_folder import InAFolder

RATE = 8000
COPY = """kernel void k(global const float* heard, //@ role=%s
  global float* out) { out[get_global_id(0)] = heard[get_global_id(0)]; }"""
NUMBER = "kernel void k(global float* out, float gain) { out[get_global_id(0)] = gain; }"


def sine(hertz, seconds, rate=RATE):
    return np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)


class WithSound(InAFolder):
    def setUp(self):
        super().setUp()
        self.write("waveform.cl", COPY % "waveform")
        self.write("spectrum.cl", COPY % "spectrum")
        self.write("number.cl", NUMBER)

    def record(self, name, *channels):
        """Returns the mono mix of what the file holds."""
        levels = np.round(np.stack(channels, axis=1) * 32767).astype("<i2")
        with wave.open(str(self.folder / name), "wb") as file:
            file.setparams((len(channels), 2, RATE, 0, "NONE", ""))
            file.writeframes(levels.tobytes())
        return levels.mean(axis=1) / 32768

    def number(self, flags):
        return self.render(f"number.cl --size 1x1 {flags}").item()


class Files(WithSound):
    def test_the_waveform_ends_at_the_time_and_is_silent_outside_the_file(self):
        noise = np.random.default_rng(1).uniform(-1, 1, (2, RATE))
        padded = np.concatenate([np.zeros(100), self.record("a.wav", *noise), np.zeros(RATE)])
        for seconds in (0, 0.005, 0.5, 1.005, 1.5):
            end = 100 + round(seconds * RATE)
            heard = self.render(f"waveform.cl --sound a.wav --size 100x1 --set heard.count=100 --time {seconds}")
            assert_allclose(heard.ravel(), padded[end - 100:end], atol=1e-6)

    def test_the_spectrum_is_numpys_for_any_count(self):
        mono = self.record("a.wav", 0.6 * sine(440, 1) + 0.3 * sine(3100, 1))
        for count in (512, 75):
            window = np.hanning(2 * count + 1)[:-1]
            expected = np.abs(np.fft.rfft(mono[4000 - 2 * count:4000] * window))[:count] * 2 / window.sum()
            bins = self.render(f"spectrum.cl --sound a.wav --size {count}x1 --set heard.count={count} --time 0.5")
            assert_allclose(bins.ravel(), expected, atol=1e-5)

    def test_each_band_has_the_level_of_its_own_tone(self):
        mono = self.record("a.wav", 0.4 * sine(100, 1) + 0.2 * sine(1000, 1) + 0.1 * sine(3000, 1))
        at = "--sound a.wav --time 0.5 --set gain"
        self.assertAlmostEqual(self.number(f"{at}.role=level"), np.sqrt(np.mean(mono[4000 - 1024:4000] ** 2)), 5)
        for band, amplitude in (("bass", 0.4), ("mid", 0.2), ("treble", 0.1)):
            self.assertAlmostEqual(self.number(f"{at}=sound.{band}"), amplitude / np.sqrt(2), 3)

    def test_other_formats_and_odd_names_sound_the_same(self):
        self.record("a.wav", 0.5 * sine(1000, 1))
        for name in ("-a.flac", "a:b.ogg", "%d.mp3", "a.m4a", "a.aiff"):
            self.ffmpeg(f"-i a.wav file:{name}")
            self.assertAlmostEqual(self.number(f"--sound={name} --time 0.5 --set gain.role=level"), 0.354, delta=0.03)

    def test_a_field_of_the_users_own_outranks_the_sounds_name(self):
        self.record("a.wav", sine(1000, 1))
        self.write("k.cl", """typedef struct { float level; float keyframes; } Sound;
          kernel void k(global float* out, Sound sound, float gain) { out[get_global_id(0)] = gain + sound.keyframes; }""")
        flags = "--sound a.wav --time 0.5 --set sound.level=7 --set sound.keyframes=100 --set gain=sound.level+time"
        self.assertEqual(self.render(f"k.cl --size 1x1 {flags}").item(), 107.5)

    def test_what_cannot_be_heard_is_said(self):
        self.write("text.wav", "no sound")
        self.assertIn("gone.wav: there is no such file", self.kiln("check spectrum.cl --sound gone.wav", 2))
        self.assertIn("Cannot read text.wav", self.kiln("check spectrum.cl --sound text.wav", 2))
        self.assertIn("hears silence", self.kiln("render spectrum.cl --size 8x1 -o out.npy"))
        self.assertIn("for a buffer", self.kiln("check number.cl --set gain.role=spectrum", 2))
        self.assertIn("cannot export sound", self.kiln("export spectrum.cl --size 8x1 --sound kiln:beat --to c -o c", 2))

    def test_a_preset_finds_its_sound_beside_itself(self):
        self.record("a.wav", 0.5 * sine(1000, 1))
        self.kiln("render number.cl --size 1x1 --sound a.wav --set gain.role=level -o out.npy --save-preset p.kiln")
        self.kiln("export p.kiln --to portable -o portable")
        (self.folder / "a.wav").unlink()
        self.assertAlmostEqual(self.render("portable/p.kiln --time 0.5").item(), 0.354, 2)

    def test_a_recording_carries_the_sound_of_its_stretch_of_the_loop(self):
        self.record("a.wav", np.concatenate([0.5 * sine(hertz, 1) for hertz in (500, 1000, 2000)]))
        self.write("p.kiln", 'kiln = 1\nsource = "number.cl"\nsize = [16, 16]\nsound = "a.wav"\nloop = [1, 4]\n')
        for name in ("clip.mp4", "clip.webm"):
            self.kiln(f"render p.kiln --time 2 --fps 10 --frames 30 -o {name}")
            track = np.frombuffer(self.ffmpeg(f"-i {name} -ac 1 -ar {RATE} -f f32le -"), "<f4")
            self.assertAlmostEqual(len(track) / RATE, 3, delta=0.05)
            third, silent, second = (track[start + 2000:start + 6000] for start in (0, RATE, 2 * RATE))
            self.assertEqual([2 * np.abs(np.fft.rfft(part)).argmax() for part in (third, second)], [2000, 1000])
            self.assertLess(np.abs(silent).max(), 0.01)


class Keyframes(WithSound):
    def test_each_ease_goes_its_own_way_and_holds_beyond_the_ends(self):
        for ease, quarter in (("linear", 15), ("smooth", 10 + 20 * 0.15625), ("step", 10)):
            for seconds, value in ((0, 10), (1.5, quarter), (3, 30), (9, -1)):
                flags = f"--set gain.keyframes=3:30,1:10,4:-1 --set gain.ease={ease} --time {seconds}"
                self.assertAlmostEqual(self.number(flags), value, 5)

    def test_a_vector_has_keyframes_in_its_comment(self):
        self.write("k.cl", """kernel void k(global float2* out, float2 place) //@ keyframes=0:(0,8),2:(4,0),3:1
          { out[get_global_id(0)] = place; }""")
        assert_allclose(self.render("k.cl --size 1x1 --time 0.5").ravel(), [1, 6])
        assert_allclose(self.render("k.cl --size 1x1 --time 2.5").ravel(), [2.5, 0.5])

    def test_a_value_and_keyframes_end_each_other_and_the_loop_wraps(self):
        self.write("p.kiln", 'kiln = 1\nsource = "number.cl"\nsize = [1, 1]\nloop = [1, 3]\n[args]\ngain = 5\n')
        self.kiln("render p.kiln --set gain.keyframes=0:0,4:40 -o out.npy --save-preset q.kiln")
        self.assertEqual([self.render(f"q.kiln --time {seconds}").item() for seconds in (0.5, 2.5, 3.5, 6)], [5, 25, 15, 20])
        self.assertEqual(self.render("q.kiln --set gain=2").item(), 2)

    def test_bad_keyframes_name_their_fault(self):
        for text, said in (("1,2", "SECONDS:VALUE"), ("1:2,1:3", "two keyframes at 1 s"), ("1:nobody", "'nobody'")):
            self.assertIn(said, self.kiln(f"check number.cl --set gain.keyframes={text}", 2))


class LiveSources(WithSound):
    def plug_in_a_microphone(self, hertz):
        """ALSA's default device becomes one that reads a pipe, into which a tone is played as fast as it lasts."""
        pipe = self.folder / "air"
        os.mkfifo(pipe)
        self.write("alsa.conf", f"""pcm.default {{ type file; slave.pcm {{ type null }}; file "/dev/null"; infile "{pipe}" }}""")
        self.environment["ALSA_CONFIG_PATH"] = str(self.folder / "alsa.conf")
        tenth = np.repeat(np.round(16384 * sine(hertz, 0.1, 48000)), 2).astype("<i2").tobytes()

        def play():
            with contextlib.suppress(BrokenPipeError), open(pipe, "wb", buffering=0) as air:
                while air.write(tenth):
                    time.sleep(0.1)

        threading.Thread(target=play, daemon=True).start()

    def test_the_microphone_is_heard_through_a_virtual_device(self):
        self.plug_in_a_microphone(3000)
        bins = self.render("spectrum.cl --sound kiln:microphone --size 512x1").ravel()
        self.assertEqual(bins.argmax(), 3000 * 512 // 24000)
        self.assertAlmostEqual(bins.max(), 0.5, delta=0.02)

    def test_a_missing_microphone_is_an_error(self):
        self.write("alsa.conf", "")
        self.environment["ALSA_CONFIG_PATH"] = str(self.folder / "alsa.conf")
        self.assertIn("Cannot read the microphone", self.kiln("render spectrum.cl --sound kiln:microphone --size 8x1 -o -", 2))

    def test_a_preset_opens_neither_source_until_the_user_names_it(self):
        # An ffmpeg that notes its calls, and films a plain orange wall whatever it is asked for.
        self.write("ffmpeg", f"""#!/bin/sh
          echo "$*" >>{self.folder}/calls
          exec {shutil.which("ffmpeg")} -v error -re -f lavfi -i color=0xFF8000:s=32x24,format=rgb24 -c:v pam -f image2pipe -""")
        (self.folder / "ffmpeg").chmod(0o755)
        self.environment["PATH"] = f"{self.folder}:{os.environ['PATH']}"
        self.write("k.cl", """kernel void k(global const uchar4* src, //@ file=kiln:camera
          global uchar4* dst) { dst[get_global_id(0)] = src[get_global_id(0)]; }""")
        self.write("p.kiln", 'kiln = 1\nsource = "spectrum.cl"\nsound = "kiln:microphone"\n')
        self.assertIn("-i kiln:camera", self.kiln("render k.cl -o -", 2))
        self.assertIn("--sound kiln:microphone", self.kiln("render p.kiln -o -", 2))
        self.assertFalse((self.folder / "calls").exists())

        picture = self.render("k.cl -i kiln:camera --frames 3")
        self.assertEqual(picture.shape, (24, 32, 4))
        assert_allclose(picture[5, 5], [255, 128, 0, 255], atol=3)
        self.assertIn("-f v4l2", (self.folder / "calls").read_text())


if __name__ == "__main__":
    unittest.main()
