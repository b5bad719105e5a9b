(* The course's eight tests and 314 cases, built from their families.
   Run it from this folder: `poly --script test_hearts.sml` or `sml test_hearts.sml`.
   Each case prints a line, which test_same_suite.py compares with the Python side. *)
use "hearts.sml";
open Hearts;

val suits = [Clubs, Diamonds, Hearts, Spades]
val ranks = List.tabulate (9, fn n => Num (n + 2)) @ [Jack, Queen, King, Ace]
fun each items f = List.concat (map f items)
fun upto n = List.tabulate (n + 1, fn i => i)
fun insert item items at = List.take (items, at) @ item :: List.drop (items, at)
val deck = each suits (fn suit => map (fn rank => (suit, rank)) ranks)

fun show_suit suit =
  case suit of Clubs => "Clubs" | Diamonds => "Diamonds" | Hearts => "Hearts" | Spades => "Spades"
fun show_rank rank =
  case rank of
    Jack => "Jack" | Queen => "Queen" | King => "King" | Ace => "Ace"
  | Num n => "Num " ^ Int.toString n
fun show_card (suit, rank) = "(" ^ show_suit suit ^ ", " ^ show_rank rank ^ ")"
fun show_list show items = "[" ^ String.concatWith ", " (map show items) ^ "]"
val show_cards = show_list show_card
val show_players = show_list show_cards

val failures = ref 0
fun check (name, function, show_argument, show_answer) cases =
  app (fn (argument, expected) =>
         let
           val actual = function argument
           val verdict = if actual = expected then "ok" else (failures := !failures + 1; "FAIL")
           val call = name ^ " " ^ show_argument argument
         in
           print (String.concatWith "\t" [verdict, "test_" ^ name, call, show_answer actual] ^ "\n")
         end)
      cases

(* A pile is some cards and their points, worked out from the specification. *)
fun alone card =
  ([card], if card = (Spades, Queen) then 13
           else if card = (Diamonds, Jack) then ~10
           else if #1 card = Hearts then 1 else 0)
fun whole suit =
  (map (fn rank => (suit, rank)) ranks, case suit of Clubs => 0 | Diamonds => ~10 | _ => 13)
fun four rank =
  (map (fn suit => (suit, rank)) suits, case rank of Queen => 14 | Jack => ~9 | _ => 1)
val nothing : card list * int = ([], 0)
val piles =
  map alone [(Spades, Queen), (Hearts, King), (Diamonds, Jack), (Clubs, Ace)]
  @ map whole suits @ map four ranks

(* A table is a pile for each player. *)
val tables =
  map (fn players => List.tabulate (players, fn _ => nothing)) (upto 3)
  @ map (fn pile => [pile]) piles
  @ map (map whole)
      [[Clubs, Diamonds], [Diamonds, Hearts], [Hearts, Spades], [Diamonds, Hearts, Spades], suits]
  @ map (map four)
      [[Num 7, Num 2], [Ace, King], [Ace, Queen], [Ace, Jack], [Ace, King, Queen],
       [Ace, King, Queen, Jack], rev ranks]
fun points table = foldl op+ 0 (map (fn (_, n) => n) table)
fun count table = foldl op+ 0 (map (fn (cards, _) => length cards) table)
fun expecting answer = map (fn table => (map (fn (cards, _) => cards) table, answer table))

fun test_is_card_valid () =
  check ("is_card_valid", is_card_valid, show_card, Bool.toString)
    (map (fn card => (card, true)) deck
     @ each suits (fn suit => map (fn n => ((suit, Num n), false)) [1, 11, 425, ~10]))

fun test_are_all_cards_valid () =
  let
    val good = [(Spades, Ace), (Diamonds, King), (Clubs, Num 7), (Clubs, Num 2)]
    val bad = (Spades, Num 231)
    val prefixes = map (fn n => List.take (good, n)) (upto 4)
    val spoilt = each prefixes (fn cards => map (insert bad cards) (upto (length cards)))
    val riddled = [bad, bad] @ each good (fn card => [card, bad]) @ [bad]
  in
    check ("are_all_cards_valid", are_all_cards_valid, show_cards, Bool.toString)
      (map (fn cards => (cards, true)) prefixes
       @ map (fn cards => (cards, false)) (spoilt @ [riddled]))
  end

fun test_card_score () =
  check ("card_score", card_score, show_card, Int.toString)
    (map (fn card => (card, #2 (alone card))) deck)

fun test_total_score_of_card_list () =
  check ("total_score_of_card_list", total_score_of_card_list, show_cards, Int.toString)
    (nothing :: piles)

fun test_total_score_of_player_list () =
  check ("total_score_of_player_list", total_score_of_player_list, show_players, Int.toString)
    (expecting points (tables @ map (insert nothing (map four (rev ranks))) [0, 5, 13]))

fun test_total_card_count_for_all_players () =
  check ("total_card_count_for_all_players", total_card_count_for_all_players,
         show_players, Int.toString)
    (expecting count tables)

fun test_is_correct_total_of_cards () =
  check ("is_correct_total_of_cards", is_correct_total_of_cards, show_players, Bool.toString)
    (expecting (fn table => count table = 52) tables)

fun test_is_shenanigans_detected () =
  check ("is_shenanigans_detected", is_shenanigans_detected, show_players, Bool.toString)
    (expecting (fn table => points table <> 16) tables)

fun test_hearts () =
  ( test_is_card_valid ()
  ; test_are_all_cards_valid ()
  ; test_card_score ()
  ; test_total_score_of_card_list ()
  ; test_total_score_of_player_list ()
  ; test_total_card_count_for_all_players ()
  ; test_is_correct_total_of_cards ()
  ; test_is_shenanigans_detected () );

val () =
  ( test_hearts ()
  ; print (Int.toString (!failures) ^ " failures\n")
  ; OS.Process.exit (if !failures = 0 then OS.Process.success else OS.Process.failure) );
