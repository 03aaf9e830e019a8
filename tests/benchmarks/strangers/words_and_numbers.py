"""Kinds for OCR, text, sound, embeddings and tables."""

import io
import string

import numpy as np
from scipy.io import wavfile

from support.data import image_file

from .kind import Steps, Truth, raw, read_in
from .scene import WORDS, encoded, sizes


def _letters(text):
    return [f" {string.ascii_lowercase}".index(letter) for letter in text]


@read_in("holds \"'image/unpadded_class': _int64\", as writers for Attention OCR do")
def attention_ocr(scene):
    pixels, text = scene.photo(300, 75), " ".join(scene.words(2))
    ids = _letters(text)
    features = {"image/format": "jpg", "image/encoded": image_file(pixels), "orig_width": 300, **sizes(pixels, "")}
    features |= {"image/class": ids + [133] * (37 - len(ids)), "image/unpadded_class": ids, "image/text": text}
    return features, Truth({"image/encoded": pixels}, texts=[text])


@read_in("weinman/cnn_lstm_ctc_ocr src/mjsynth-tfrecord.py")
def mjsynth_words(scene):
    word = "".join(scene.words(2))
    pixels = scene.photo(14 * len(word), 31, channels=1)
    features = encoded(pixels) | {"image/labels": _letters(word), "text/string": word, "text/length": len(word)}
    features["image/filename"] = f"2697/6/{scene.number}_{word}_{scene.integer(90000)}.jpg"
    return features, Truth({"image/encoded": pixels}, texts=[word])


@read_in("MaybeShewill-CV/CRNN_Tensorflow data_provider/tf_io_pipline_fast_tools.py")
def crnn_raw(scene):
    """`labels` numbers the characters of a word."""
    pixels, word = scene.photo(100, 32), "".join(scene.words(2))
    features = {"images": raw(pixels), "labels": _letters(word), "imagepaths": f"/data/90k/{scene.number}_{word}.jpg"}
    return features, Truth({"images": pixels})


@read_in("holds 'features[\"masked_lm_weights\"] = create_float', as BERT and its many copies do")
def bert_pretraining(scene):
    vocabulary = ["[PAD]", *(f"[unused{n}]" for n in range(99)), "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS]
    scene.save("vocab.txt", "\n".join(vocabulary).encode())
    first, second, follows = scene.words(), scene.words(), scene.integer(2)
    tokens = ["[CLS]", *first, "[SEP]", *second, "[SEP]"]
    masked = [vocabulary.index(tokens[at]) for at in (2, 5)]
    tokens[2] = tokens[5] = "[MASK]"
    long = {"input_ids": [vocabulary.index(each) for each in tokens], "input_mask": [1] * len(tokens)}
    long["segment_ids"] = [0] * (len(first) + 2) + [1] * (len(second) + 1)
    short = {"masked_lm_positions": [2, 5], "masked_lm_ids": masked, "masked_lm_weights": [1.0, 1.0]}
    features = {key: np.pad(each, (0, 128 - len(each))) for key, each in long.items()}
    features |= {key: np.pad(each, (0, 18)) for key, each in short.items()}
    classes = {"next_sentence_labels": follows}
    return features | classes, Truth(texts=[" ".join(tokens)], classes=classes)


@read_in("holds '\"image/caption_ids\": _int64_feature_list(', as im2txt and its many copies do")
def im2txt_captions(scene):
    pixels, words = scene.photo(), scene.words()
    tokens = ["<S>", *words, "</S>"]
    ids = [["<S>", "</S>", *WORDS].index(each) for each in tokens]
    features = {"image/image_id": scene.integer(10**6), "image/data": image_file(pixels)}
    features |= {"image/caption": Steps(tokens), "image/caption_ids": Steps(ids)}
    return features, Truth({"image/data": pixels}, texts=[" ".join(words)])


@read_in("TensorSpeech/TensorFlowASR tensorflow_asr/datasets/asr_dataset.py", "ZLIB")
def speech_with_transcript(scene):
    samples, text, wav = scene.integer(16000, 32000), " ".join(scene.words()), io.BytesIO()
    wavfile.write(wav, 16000, (32767 * scene.sound(samples)).astype(np.int16))
    features = {"path": f"/data/speech/{scene.number}.wav", "audio": wav.getvalue(), "transcript": text}
    return features, Truth(texts=[text], sounds={"audio": samples})


@read_in('holds "_bytes_feature(note.instrument_family_str)"')
def nsynth_notes(scene):
    family, source = scene.integer(3), scene.integer(2)
    classes = {"instrument_family": family, "instrument_family_str": ("bass", "brass", "flute")[family]}
    others = {"instrument_source": source, "instrument_source_str": ("acoustic", "electronic")[source]}
    others |= {"instrument": 10 * family + source, "instrument_str": f"{classes['instrument_family_str']}_00{source}"}
    others |= {"pitch": scene.integer(21, 109), "velocity": 25 * scene.integer(1, 6)}
    others["qualities"] = scene.random.random(10) < 0.2
    features = classes | others | {"note": scene.integer(10**5), "sample_rate": 16000, "audio": scene.sound(64000)}
    # No one of its attributes is the class.
    return features, Truth(sounds={"audio": 64000}, optional=(*classes, *others))


@read_in("google/youtube-8m feature_extractor/extract_tfrecords_main.py")
def youtube_embeddings(scene):
    labels, mean = (
        sorted(scene.random.choice(3862, scene.integer(1, 4), replace=False)),
        scene.random.normal(0, 0.7, 1024),
    )
    steps = np.clip(128 + 64 * (mean + scene.random.normal(0, 0.4, (scene.integer(20, 40), 1024))), 0, 255)
    features = {"id": f"clip{scene.number}.mp4", "labels": labels, "mean_rgb": mean, "mean_audio": np.zeros(128)}
    features |= {"rgb": Steps([raw(each) for each in steps]), "audio": Steps([bytes(128)] * len(steps))}
    return features, Truth(classes={"labels": labels})


@read_in("holds '\"feat_ids\": tf.train.Feature('")
def click_through_table(scene):
    """13 numbers and 26 categories. The class is a float."""
    ids, label = np.r_[1:14, 14 + 4000 * np.arange(26) + scene.random.integers(4000, size=26)], scene.number % 3 // 2
    features = {"feat_ids": ids, "feat_vals": np.r_[scene.random.beta(0.5, 4, 13), np.ones(26)], "label": float(label)}
    return features, Truth(classes={"label": label})
